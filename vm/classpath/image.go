package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Image is a run-time image (lib/modules) in the jimage format. It is safe for
// concurrent use, and the data it returns aliases the image.
//
// The file starts with a perfect hash table from names such as
// /java.base/java/lang/Object.class to locations, which give the parts of the
// name and where the contents are. /packages/java.lang lists the modules that
// have that package. Lookups use the table in place.
type Image struct {
	redirects, offsets []byte // one 32-bit entry for each location
	locations, strings []byte
	contents           []byte
	mapping            []byte // what Close unmaps
}

const (
	imageMagic      = 0xCAFEDADA
	imageVersion    = 1 << 16
	imageHeaderSize = 28
	hashMultiplier  = 0x01000193
)

// A location is a list of attributes, indexed by these kinds.
const (
	attributeEnd = iota
	attributeModule
	attributeParent
	attributeBase
	attributeExtension
	attributeOffset
	attributeCompressedSize
	attributeSize
	attributeCount
)

type location [attributeCount]uint64

func word(table []byte, i int) uint32 { return binary.LittleEndian.Uint32(table[4*i:]) }

// ParseImage reads the header of an image that is already in memory.
func ParseImage(data []byte) (*Image, error) {
	if len(data) < imageHeaderSize || word(data, 0) != imageMagic {
		return nil, errors.New("not a Java run-time image")
	}
	if version := word(data, 1); version != imageVersion {
		return nil, fmt.Errorf("run-time image version %d.%d is not supported", version>>16, version&0xFFFF)
	}
	img := &Image{contents: data[imageHeaderSize:]}
	table := 4 * int(word(data, 4))
	sizes := []int{table, table, int(word(data, 5)), int(word(data, 6))}
	for i, part := range []*[]byte{&img.redirects, &img.offsets, &img.locations, &img.strings} {
		if sizes[i] > len(img.contents) {
			return nil, errors.New("the run-time image is truncated")
		}
		*part, img.contents = img.contents[:sizes[i]], img.contents[sizes[i]:]
	}
	if object, ok := img.find("/java.base/java/lang/Object.class"); ok && object[attributeCompressedSize] != 0 {
		return nil, errors.New("the run-time image is compressed: use a full JDK, or run jlink without --compress")
	}
	return img, nil
}

// OpenImage maps an image file. Nothing read from it may be used after Close.
func OpenImage(path string) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", path, err)
	}
	img, err := ParseImage(data)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), unix.Munmap(data))
	}
	img.mapping = data
	return img, nil
}

// Close releases what OpenImage mapped.
func (img *Image) Close() error {
	mapping := img.mapping
	if *img = (Image{}); mapping == nil {
		return nil
	}
	return unix.Munmap(mapping)
}

func hashName(name string, seed uint32) int {
	for i := range len(name) {
		seed = seed*hashMultiplier ^ uint32(name[i])
	}
	return int(seed & 0x7FFFFFFF)
}

func (img *Image) find(name string) (location, bool) {
	count := len(img.redirects) / 4
	if count == 0 {
		return location{}, false
	}
	// A redirect is a slot's complement, or the seed that separates colliding names.
	redirect := int32(word(img.redirects, hashName(name, hashMultiplier)%count))
	slot := int(^redirect)
	if redirect > 0 {
		slot = hashName(name, uint32(redirect)) % count
	}
	if slot < 0 || slot >= count {
		return location{}, false
	}
	loc := img.location(slot)
	var buf [192]byte
	full := img.appendPart(buf[:0], "/", loc[attributeModule], "/")
	return loc, string(img.appendPath(full, &loc)) == name
}

func (img *Image) location(slot int) (loc location) {
	b := img.locations[min(int(word(img.offsets, slot)), len(img.locations)):]
	for len(b) > 0 {
		kind, size := b[0]>>3, int(b[0]&7)+1
		if kind == attributeEnd || kind >= attributeCount || size >= len(b) {
			break
		}
		for _, digit := range b[1 : 1+size] {
			loc[kind] = loc[kind]<<8 | uint64(digit)
		}
		b = b[1+size:]
	}
	return loc
}

func (img *Image) text(offset uint64) []byte {
	text, _, _ := bytes.Cut(img.strings[min(offset, uint64(len(img.strings))):], []byte{0})
	return text
}

// appendPart appends a string of the image between its separators, unless it is empty.
func (img *Image) appendPart(name []byte, before string, offset uint64, after string) []byte {
	if part := img.text(offset); len(part) > 0 {
		return append(append(append(name, before...), part...), after...)
	}
	return name
}

// appendPath appends a location's name within its module.
func (img *Image) appendPath(name []byte, loc *location) []byte {
	name = img.appendPart(name, "", loc[attributeParent], "/")
	name = img.appendPart(name, "", loc[attributeBase], "")
	return img.appendPart(name, ".", loc[attributeExtension], "")
}

func (img *Image) data(loc *location) ([]byte, bool) {
	start, size, limit := loc[attributeOffset], loc[attributeSize], uint64(len(img.contents))
	if loc[attributeCompressedSize] != 0 || start > limit || size > limit-start {
		return nil, false
	}
	return img.contents[start : start+size : start+size], true
}

// Resource returns a file of a module, by a path such as java/lang/Object.class.
func (img *Image) Resource(module, path string) ([]byte, bool) {
	loc, ok := img.find("/" + module + "/" + path)
	if !ok {
		return nil, false
	}
	return img.data(&loc)
}

// ModuleOf returns the module that has classes in a package, such as java/lang.
func (img *Image) ModuleOf(packageInternalName string) (string, bool) {
	// Each entry is two words: whether the package is empty there, and the module's name.
	entries, _ := img.Resource("packages", strings.ReplaceAll(packageInternalName, "/", "."))
	for ; len(entries) >= 8; entries = entries[8:] {
		if word(entries, 0) == 0 {
			return string(img.text(uint64(word(entries, 1)))), true
		}
	}
	return "", false
}

// Class returns a class file and the name of its module.
func (img *Image) Class(internalName string) (data []byte, module string, ok bool) {
	const likeliest = "java.base" // no package is in two modules
	if data, ok = img.Resource(likeliest, internalName+".class"); ok && strings.Contains(internalName, "/") {
		return data, likeliest, true
	}
	if slash := strings.LastIndexByte(internalName, '/'); slash > 0 {
		if module, ok = img.ModuleOf(internalName[:slash]); ok {
			if data, ok = img.Resource(module, internalName+".class"); ok {
				return data, module, true
			}
		}
	}
	return nil, "", false
}

// ImageClass is a class file in an image.
type ImageClass struct {
	Module, Name string
	Data         []byte
}

// Classes yields every class, in no useful order. Module descriptors are not classes.
func (img *Image) Classes() iter.Seq[ImageClass] {
	return func(yield func(ImageClass) bool) {
		for slot := range len(img.offsets) / 4 {
			loc := img.location(slot)
			module := string(img.text(loc[attributeModule]))
			name, isClass := strings.CutSuffix(string(img.appendPath(nil, &loc)), ".class")
			if !isClass || name == "module-info" || module == "modules" || module == "packages" {
				continue
			}
			if data, ok := img.data(&loc); ok && !yield(ImageClass{Module: module, Name: name, Data: data}) {
				return
			}
		}
	}
}
