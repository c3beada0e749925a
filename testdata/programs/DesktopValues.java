// options: -Djava.awt.headless=true
import java.awt.*;
import java.awt.image.BufferedImage;
import java.io.*;
import javax.imageio.ImageIO;

/** The parts of AWT that need no native drawing. */
public class DesktopValues {
    public static void main(String[] args) throws Exception {
        System.out.println(new Rectangle(new Point(1, 2), new Dimension(3, 4)).union(new Rectangle(9, 9, 1, 1)) + " " + new Insets(1, 2, 3, 4));
        BufferedImage image = new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB);
        image.setRGB(1, 2, Color.ORANGE.darker().getRGB());
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(image, "png", png);
        System.out.println(new Color(ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(1, 2)));
        EventQueue.invokeAndWait(() -> System.out.println(new Font("Serif", Font.BOLD, 12).getSize() + " " + EventQueue.isDispatchThread()));
        System.exit(0); // the event thread would linger for a second
    }
}
