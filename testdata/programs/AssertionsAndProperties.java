// options: -ea -da:AssertionsAndProperties$Exempt -Dgreeting=héllo -Dempty
public class AssertionsAndProperties {
    static class Exempt {
        static void check() {
            assert false;
        }
    }

    public static void main(String[] args) {
        Exempt.check();
        System.out.println(String.class.desiredAssertionStatus() + " " + AssertionsAndProperties.class.desiredAssertionStatus());
        for (String key : "greeting empty absent java.version java.home java.class.version java.vm.specification.version os.name os.arch file.separator file.encoding native.encoding sun.jnu.encoding sun.java.command sun.arch.data.model sun.cpu.endian java.io.tmpdir user.language".split(" ")) {
            System.out.println(key + "=" + System.getProperty(key));
        }
        System.out.println(System.getenv("LC_ALL") + " " + ModuleLayer.boot().findModule("java.sql").isPresent());
        assert args.length > 0 : "no arguments";
    }
}
