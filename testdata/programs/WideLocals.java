public class WideLocals {
    static double mixed(int a, long b, float c, double d, byte e, Object f, long g, char h, double i, short j, boolean k,
            float l, long m, double n, int o, String p) {
        return a + b + c + d + e + f.hashCode() + g + h + i + j + (k ? 1 : 0) + l + m + n + o + p.length();
    }

    public static void main(String[] args) {
        // 128 longs push every later local past slot 255.
        long p0 = 0, p1 = 1, p2 = 2, p3 = 3, p4 = 4, p5 = 5, p6 = 6, p7 = 7;
        long p8 = 8, p9 = 9, p10 = 10, p11 = 11, p12 = 12, p13 = 13, p14 = 14, p15 = 15;
        long p16 = 16, p17 = 17, p18 = 18, p19 = 19, p20 = 20, p21 = 21, p22 = 22, p23 = 23;
        long p24 = 24, p25 = 25, p26 = 26, p27 = 27, p28 = 28, p29 = 29, p30 = 30, p31 = 31;
        long p32 = 32, p33 = 33, p34 = 34, p35 = 35, p36 = 36, p37 = 37, p38 = 38, p39 = 39;
        long p40 = 40, p41 = 41, p42 = 42, p43 = 43, p44 = 44, p45 = 45, p46 = 46, p47 = 47;
        long p48 = 48, p49 = 49, p50 = 50, p51 = 51, p52 = 52, p53 = 53, p54 = 54, p55 = 55;
        long p56 = 56, p57 = 57, p58 = 58, p59 = 59, p60 = 60, p61 = 61, p62 = 62, p63 = 63;
        long p64 = 64, p65 = 65, p66 = 66, p67 = 67, p68 = 68, p69 = 69, p70 = 70, p71 = 71;
        long p72 = 72, p73 = 73, p74 = 74, p75 = 75, p76 = 76, p77 = 77, p78 = 78, p79 = 79;
        long p80 = 80, p81 = 81, p82 = 82, p83 = 83, p84 = 84, p85 = 85, p86 = 86, p87 = 87;
        long p88 = 88, p89 = 89, p90 = 90, p91 = 91, p92 = 92, p93 = 93, p94 = 94, p95 = 95;
        long p96 = 96, p97 = 97, p98 = 98, p99 = 99, p100 = 100, p101 = 101, p102 = 102, p103 = 103;
        long p104 = 104, p105 = 105, p106 = 106, p107 = 107, p108 = 108, p109 = 109, p110 = 110, p111 = 111;
        long p112 = 112, p113 = 113, p114 = 114, p115 = 115, p116 = 116, p117 = 117, p118 = 118, p119 = 119;
        long p120 = 120, p121 = 121, p122 = 122, p123 = 123, p124 = 124, p125 = 125, p126 = 126, p127 = 127;
        int count = 0;
        long big = 1L << 40;
        float small = 0.5f;
        double precise = 0.25;
        String text = "";
        for (int i = 0; i < 3000; i += 300) {
            count -= 1000;
            big += p127 * i;
            small *= 1.5f;
            precise += small;
            text += i;
        }
        System.gc();
        System.out.println(count + " " + big + " " + small + " " + precise + " " + text + " " + (p0 + p63 + p126));
        System.out.println(mixed(1, big, small, precise, (byte) -5, "f", p100, 'h', 1e3, (short) -9, true, 2f, -p7, 0.125, count, text));
    }
}
