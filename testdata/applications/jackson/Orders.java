import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.*;
import java.math.BigDecimal;
import java.util.*;

/** Binds records, beans and polymorphic types to JSON and back. */
public class Orders {
    enum State { OPEN, @JsonProperty("sent") SHIPPED }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(value = Book.class, name = "book"), @JsonSubTypes.Type(value = Coffee.class, name = "coffee")})
    interface Item {}

    record Book(String title, BigDecimal price) implements Item {}

    record Coffee(@JsonProperty("grams") int weight, double[] notes) implements Item {}

    public static class Order {
        public long id;
        public State state;
        public Date placed;
        public List<Item> items = new ArrayList<>();
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        public Map<String, UUID> tags = new TreeMap<>();
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper().enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY);
        Random random = new Random(1);
        List<Order> orders = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            Order order = new Order();
            order.id = random.nextLong() >> 8;
            order.state = State.values()[i % 2];
            order.placed = new Date(i * 86_400_000L);
            order.items.add(new Book("Caf\u00e9 \"" + i + "\"", BigDecimal.valueOf(random.nextInt(9999), 2)));
            order.items.add(new Coffee(i, new double[] {random.nextDouble(), 1e-9}));
            order.tags.put("batch", new UUID(i, random.nextLong()));
            orders.add(order);
        }
        byte[] json = null;
        for (int round = 0; round < 10; round++) {
            json = mapper.writeValueAsBytes(orders);
            orders = mapper.readValue(json, new TypeReference<List<Order>>() {});
        }
        System.out.println(json.length + " " + Arrays.hashCode(json));
        System.out.println(mapper.readTree(json).at("/4321").toPrettyString());
        for (String bad : List.of("{\"id\": \"x\"}", "{\"items\": [{\"kind\": \"tea\"}]}", "{\"id\": 1,")) {
            try {
                mapper.readValue(bad, Order.class);
            } catch (JacksonException e) {
                System.out.println(e);
            }
        }
    }
}
