import static org.junit.jupiter.api.Assertions.*;

import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs tests of each kind through the JUnit 5 launcher; some are meant to fail. */
public class Launch {
    public static void main(String[] args) {
        LauncherDiscoveryRequest request = LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(Samples.class)).build();
        LauncherFactory.create().execute(request, new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                System.out.println(test.getDisplayName() + " " + result);
            }
        });
    }

    static class Samples {
        Deque<String> stack;

        @BeforeEach
        void start() {
            stack = new ArrayDeque<>(List.of("bottom"));
        }

        @Test
        void fails() {
            assertAll(() -> assertEquals("top", stack.peek()), () -> assertIterableEquals(List.of(), stack));
        }

        @Test
        void meetsNull() {
            stack.pop();
            stack.peek().length();
        }

        @Test
        void assumes() {
            Assumptions.assumeTrue(stack.isEmpty());
        }

        @Test
        void timesOut() {
            assertTimeoutPreemptively(Duration.ofMillis(20), () -> Thread.sleep(60_000));
        }

        @Test
        void writes(@TempDir Path folder) throws Exception {
            assertEquals(7, Files.size(Files.write(folder.resolve("stack"), stack)));
        }

        @ParameterizedTest
        @CsvSource({"1, 1, 2", "2, 2, 5", "x, 0, 0"})
        void adds(int a, long b, double sum) {
            assertEquals(sum, a + b);
        }

        @TestFactory
        Stream<DynamicTest> squares() {
            return IntStream.range(0, 200).mapToObj(n -> DynamicTest.dynamicTest("square " + n, () -> assertEquals(n, Math.sqrt(n * n))));
        }

        @Nested
        class WhenEmptied {
            @RepeatedTest(2)
            void refuses() {
                stack.clear();
                assertThrows(NoSuchElementException.class, stack::pop);
            }
        }
    }
}
