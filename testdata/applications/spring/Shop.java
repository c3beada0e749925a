import java.util.*;
import java.util.logging.*;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.*;
import org.springframework.context.*;
import org.springframework.context.annotation.*;
import org.springframework.context.event.EventListener;

/** A context from annotations and XML, with a proxy, expressions and events. */
@ImportResource("classpath:beans.xml")
public class Shop {
    public interface Seller {
        int sell(String item, int count);
    }

    public static class Till implements Seller, DisposableBean {
        @Value("#{prices}") Map<String, Integer> prices;
        @Value("#{T(java.lang.Math).max(prices['cake'], 2) * 2}") int tip;
        @Autowired ApplicationEventPublisher events;

        @Override
        public int sell(String item, int count) {
            events.publishEvent(new StringBuilder(item));
            return prices.get(item) * count + tip;
        }

        @Override
        public void destroy() {
            System.out.println("the till closes");
        }
    }

    @Bean
    public Till till() {
        return new Till();
    }

    @Bean
    @Scope("prototype")
    public Object audited(Till till) {
        ProxyFactory factory = new ProxyFactory(till);
        factory.addAdvice((MethodInterceptor) call -> {
            System.out.println(call.getMethod().getName() + Arrays.toString(call.getArguments()));
            return call.proceed();
        });
        return factory.getProxy();
    }

    @EventListener
    public void sold(StringBuilder item) {
        System.out.println("sold " + item);
    }

    public static void main(String[] args) {
        Logger.getLogger("").setLevel(Level.SEVERE);
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext(Shop.class)) {
            System.out.println(new TreeSet<>(List.of(context.getBeanDefinitionNames())));
            System.out.println(((Seller) context.getBean("audited")).sell("coffee", 4));
            context.getBean(Runnable.class);
        } catch (BeansException e) {
            System.out.println(e);
        }
    }
}
