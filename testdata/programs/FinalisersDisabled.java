// jdk: 21
// options: --finalization=disabled
import java.lang.ref.PhantomReference;

public class FinalisersDisabled {
    @Override
    @SuppressWarnings("removal")
    protected void finalize() {
        System.out.println("must not run");
    }

    public static void main(String[] args) {
        // A finaliser would keep the object through the first collection.
        PhantomReference<Object> phantom = new PhantomReference<>(new FinalisersDisabled(), null);
        System.gc();
        System.out.println(phantom.refersTo(null));
    }
}
