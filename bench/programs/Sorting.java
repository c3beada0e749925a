import java.util.*;

/** Sorts numbers, strings and records with the library's sorts, and searches the results. */
public class Sorting {
    record Employee(String name, int department, double salary) {}

    public static void main(String[] args) {
        Random random = new Random(6);
        Comparator<Employee> order = Comparator.comparingInt(Employee::department).thenComparing(Employee::salary, Comparator.reverseOrder())
            .thenComparing(Employee::name);
        long checksum = 0;
        for (int round = 0; round < 12; round++) {
            int[] numbers = random.ints(300_000).toArray();
            String[] names = new String[40_000];
            List<Employee> staff = new ArrayList<>();
            for (int i = 0; i < names.length; i++) {
                names[i] = "name-" + Integer.toString(numbers[i] >>> 8, 30);
                staff.add(new Employee(names[i], random.nextInt(30), random.nextInt(200) * 500.0));
            }
            Arrays.sort(numbers);
            Arrays.sort(names);
            staff.sort(order);
            for (Employee employee : staff) {
                checksum = checksum * 31 + Arrays.binarySearch(names, employee.name()) + Arrays.binarySearch(numbers, employee.hashCode());
            }
        }
        System.out.println(checksum);
    }
}
