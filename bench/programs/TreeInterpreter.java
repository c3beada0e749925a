import java.util.List;
import java.util.function.LongBinaryOperator;

/** Runs a small language by walking its syntax tree: interface and virtual calls with many receivers. */
public class TreeInterpreter {
    interface Node {
        long run(long[] frame);
    }

    record Constant(long value) implements Node {
        public long run(long[] frame) {
            return value;
        }
    }

    record Variable(int slot) implements Node {
        public long run(long[] frame) {
            return frame[slot];
        }
    }

    record Assign(Variable target, Node value) implements Node {
        public long run(long[] frame) {
            return frame[target.slot()] = value.run(frame);
        }
    }

    record Binary(Node left, LongBinaryOperator operator, Node right) implements Node {
        public long run(long[] frame) {
            return operator.applyAsLong(left.run(frame), right.run(frame));
        }
    }

    record If(Node condition, Node then, Node otherwise) implements Node {
        public long run(long[] frame) {
            return (condition.run(frame) != 0 ? then : otherwise).run(frame);
        }
    }

    record While(Node condition, List<Node> body) implements Node {
        public long run(long[] frame) {
            while (condition.run(frame) != 0) {
                for (Node statement : body) {
                    statement.run(frame);
                }
            }
            return 0;
        }
    }

    abstract static class Function {
        abstract long call(long argument);
    }

    static final class Defined extends Function {
        Node body;

        @Override
        long call(long argument) {
            return body.run(new long[] {argument, 0, 0});
        }
    }

    record Call(Function function, Node argument) implements Node {
        public long run(long[] frame) {
            return function.call(argument.run(frame));
        }
    }

    public static void main(String[] args) {
        LongBinaryOperator plus = Long::sum, minus = (a, b) -> a - b, less = (a, b) -> a < b ? 1 : 0, remainder = (a, b) -> a % b;
        Variable n = new Variable(0), i = new Variable(1), sum = new Variable(2);
        Node one = new Constant(1), two = new Constant(2);
        Defined fibonacci = new Defined();
        fibonacci.body = new If(new Binary(n, less, two), n,
            new Binary(new Call(fibonacci, new Binary(n, minus, one)), plus, new Call(fibonacci, new Binary(n, minus, two))));
        Function bits = new Function() {
            @Override
            long call(long argument) {
                return Long.bitCount(argument);
            }
        };
        Node program = new While(new Binary(i, less, n), List.of(
            new Assign(sum, new Binary(sum, plus, new Call(fibonacci, new Binary(i, remainder, new Constant(8))))),
            new Assign(sum, new Binary(sum, plus, new Call(bits, sum))),
            new Assign(i, new Binary(i, plus, one))));
        long[] frame = {4_000_000, 0, 0};
        program.run(frame);
        System.out.println(frame[2]);
    }
}
