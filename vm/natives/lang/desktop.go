package lang

import (
	"strings"

	"jdbg/vm/natives/bind"
)

// bindDesktopValues lets programs use the classes of AWT that are plain data, such as
// Color and BufferedImage, and its event queue. Their one native caches JNI identifiers; drawing stays unsupported.
func bindDesktopValues(table *bind.Table) {
	for folder, classes := range map[string]string{
		"java/awt/":       "AWTEvent Color Component Container Cursor Dimension Event Font FontMetrics Insets KeyboardFocusManager MenuComponent Rectangle Toolkit",
		"java/awt/event/": "InputEvent KeyEvent MouseEvent",
		"java/awt/image/": "BufferedImage ColorModel IndexColorModel Kernel Raster SampleModel SinglePixelPackedSampleModel",
		"sun/java2d/":     "Disposer",
		"sun/awt/image/":  "ByteComponentRaster BytePackedRaster IntegerComponentRaster ShortComponentRaster",
	} {
		for class := range strings.FieldsSeq(classes) {
			table.Natives(folder+class, bind.Methods{"initIDs": bind.Nothing})
		}
	}
}
