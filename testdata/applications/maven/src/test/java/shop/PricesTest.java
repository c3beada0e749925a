package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PricesTest {
    @Test
    public void multiplies() {
        assertEquals(12, Prices.of("coffee", 4));
    }

    @Test
    public void runsOnJdbg() {
        assertEquals("jdbg", System.getProperty("java.vm.name"));
    }
}
