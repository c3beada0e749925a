// jdk: 25
class Greeter {
    String greeting = "inherited";

    void main() {
        IO.println(greeting + " " + getClass().getName());
        new Throwable().printStackTrace(System.out);
    }
}

public class InstanceMain extends Greeter {
    InstanceMain() {
        greeting += " and constructed";
    }
}
