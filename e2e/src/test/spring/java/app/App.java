package app;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.jdbc.DataSourceProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.r2dbc.core.DatabaseClient;

/** Uses each connection that Spring makes of its bindings. It has no settings of its own. */
@SpringBootApplication
@EnableConfigurationProperties(DataSourceProperties.class)
public class App {
  public static void main(String[] arguments) {
    try (var spring = SpringApplication.run(App.class)) {
      var redis = spring.getBean(RedisConnectionFactory.class).getConnection();
      System.out.println("redis: " + redis.ping());

      var query = spring.getBean(DatabaseClient.class).sql("select 1");
      System.out.println("r2dbc: " + query.map(row -> row.get(0)).one().block());
      System.out.println("url: " + spring.getEnvironment().getProperty("spring.r2dbc.url"));

      // Spring makes no DataSource by itself where R2DBC is there too.
      var settings = spring.getBean(DataSourceProperties.class);
      var jdbc = new JdbcTemplate(settings.initializeDataSourceBuilder().build());
      System.out.println("jdbc: " + jdbc.queryForObject("select 1", String.class));
      System.out.println("url: " + settings.getUrl());
    }
  }
}
