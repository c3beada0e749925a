import java.nio.*;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.zip.*;

public class Buffers {
    public static void main(String[] args) throws Exception {
        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.allocate(64), ByteBuffer.allocateDirect(64)}) {
            buffer.put((byte) 1).putShort((short) -2).putInt(3).putLong(-4L << 33).putDouble(0.1).order(ByteOrder.LITTLE_ENDIAN).putFloat(2.5f).putChar('Ω');
            buffer.order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7});
            byte[] bytes = new byte[64];
            buffer.get(0, bytes);
            CRC32 crc = new CRC32();
            Adler32 adler = new Adler32();
            crc.update(buffer.clear());
            adler.update(bytes);
            System.out.println(Base64.getEncoder().encodeToString(bytes) + " " + crc.getValue() + " " + adler.getValue()
                + " " + buffer.getLong(7) + " " + buffer.clear().slice(3, 9).hashCode() + " " + buffer.mismatch(ByteBuffer.wrap(bytes)));
            try {
                buffer.position(61).getInt();
            } catch (BufferUnderflowException e) {
                System.out.println(e);
            }
        }
        byte[] text = "to be or not to be ".repeat(50).getBytes(), packed = new byte[200], unpacked = new byte[text.length];
        Deflater deflater = new Deflater();
        deflater.setInput(text);
        deflater.finish();
        Inflater inflater = new Inflater();
        inflater.setInput(packed, 0, deflater.deflate(packed));
        System.out.println(inflater.inflate(unpacked) + " " + inflater.finished());
        System.out.println(Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-256").digest(unpacked)));
    }
}
