public class ReflectionBeforeHandles {
    static int answer = 42;

    // No lambda or string concatenation here: nothing may prepare java.lang.invoke before reflection needs it.
    public static void main(String[] args) throws Exception {
        System.out.println(ReflectionBeforeHandles.class.getDeclaredField("answer").get(null));
    }
}
