public class Dispatch {
    interface Named {
        default String name() {
            return "named" + suffix();
        }

        private String suffix() {
            return "." + kind();
        }

        static String kind() {
            return "static";
        }
    }

    interface Left extends Named {
        @Override
        default String name() {
            return "left>" + Named.super.name();
        }
    }

    interface Right extends Named {}

    interface Abstracted extends Left {
        @Override
        String name();
    }

    static class Diamond implements Right, Left {}

    static class Plain {
        public String name() {
            return "plain";
        }
    }

    static class ClassWins extends Plain implements Left {}

    abstract static class Partial implements Abstracted {
        String twice() {
            return name() + name();
        }
    }

    static class Parent {
        String field = "parent";

        Parent() {
            System.out.println("constructing sees " + value());
        }

        Object value() {
            return "parent";
        }

        private String hidden() {
            return "private parent";
        }

        static String shadowed() {
            return "static parent";
        }
    }

    static class Middle extends Parent {}

    static class Child extends Middle implements Comparable<Child> {
        String field = "child";

        @Override
        String value() {
            return field + "/" + super.value();
        }

        String hidden() {
            return "child";
        }

        static String shadowed() {
            return "static child";
        }

        @Override
        public int compareTo(Child other) {
            return 0;
        }
    }

    class Inner {
        class Innermost {
            Object outer() {
                return Dispatch.this.getClass();
            }
        }
    }

    @SuppressWarnings({"unchecked", "rawtypes", "static"})
    public static void main(String[] args) {
        Partial partial = new Partial() {
            @Override
            public String name() {
                return "anonymous";
            }
        };
        for (Named n : new Named[] {new Diamond(), new ClassWins(), new Right() {}, partial}) {
            System.out.println(n.name() + " " + (n instanceof Left) + " " + (n instanceof Right) + " " + n.equals(n) + " " + n.getClass());
        }
        Parent p = new Child(), none = null;
        System.out.println(partial.twice() + " " + new Diamond().name() + " " + p.value() + " " + p.field + " " + p.hidden() + " " + none.shadowed());
        System.out.println(new Dispatch().new Inner().new Innermost().outer());
        Runnable[] casts = {() -> ((Comparable) p).compareTo("text"), () -> ((Named) p).name(), () -> ((int[]) (Object) args).clone()};
        for (Runnable cast : casts) {
            try {
                cast.run();
            } catch (ClassCastException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
