package dev.chandler.aws;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Some IAM actions on one type of resource. Its strings hold placeholders, which a {@code
 * PermissionScope} fills.
 *
 * @param others further resources that AWS checks in the same calls
 */
public record Permission(
    List<String> actions, String resource, List<String> others, @Nullable Condition condition) {
  /** A condition that Chandler's calls meet. */
  public record Condition(String operator, String key, String value) {}

  /**
   * Creates a permission. The resource is {@code *}, or the part of its ARN that follows the
   * service.
   */
  public static Permission of(String service, String actions, String resource) {
    return new Permission(
        Statement.actions(service, actions), arn(service, resource), List.of(), null);
  }

  private static String arn(String service, String resource) {
    return resource.equals("*") ? resource : "arn:{partition}:" + service + ":" + resource;
  }

  /** Replaces the resource with a whole ARN, for example one of another service. */
  public Permission on(String arn) {
    return new Permission(actions, arn, others, condition);
  }

  public Permission alsoOn(String service, String... resources) {
    var all = ImmutableList.<String>builder().addAll(others);
    List.of(resources).forEach(it -> all.add(arn(service, it)));
    return new Permission(actions, resource, all.build(), condition);
  }

  public Permission when(String operator, String key, String value) {
    return new Permission(actions, resource, others, new Condition(operator, key, value));
  }

  public Permission filled(UnaryOperator<String> fill) {
    return new Permission(
        actions,
        fill.apply(resource),
        others.stream().map(fill).toList(),
        condition == null
            ? null
            : new Condition(condition.operator(), condition.key(), fill.apply(condition.value())));
  }

  /** Returns the permission with only these actions. */
  public Permission only(List<String> some) {
    return new Permission(some, resource, others, condition);
  }

  public Statement allowed() {
    var resources = ImmutableList.<String>builder().add(resource).addAll(others).build();
    var statement = Statement.allow(actions, resources);
    return condition == null
        ? statement
        : statement.when(Map.of(condition.operator(), Map.of(condition.key(), condition.value())));
  }
}
