<beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd">
  <bean id="prices" class="java.util.TreeMap">
    <constructor-arg>
      <map value-type="java.lang.Integer">
        <entry key="coffee" value="#{2 + 1}"/>
        <entry key="cake" value="5"/>
      </map>
    </constructor-arg>
  </bean>
</beans>
