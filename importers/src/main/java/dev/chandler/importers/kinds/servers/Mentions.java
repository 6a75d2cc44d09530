package dev.chandler.importers.kinds.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import java.util.stream.Stream;

/**
 * Which resources refer to a group or a role, going by their attributes. A state's dependencies
 * cannot say that, since they include the indirect ones.
 */
final class Mentions {
  private final ListMultimap<String, Instance> byValue = ArrayListMultimap.create();

  Mentions(Estate estate) {
    estate.instances().forEach(it -> index(it, "", it.attributes()));
  }

  private void index(Instance resource, String attribute, JsonNode value) {
    if (value.isObject()) {
      value.forEachEntry((key, inner) -> index(resource, key, inner));
    } else if (value.isArray()) {
      value.forEach(it -> index(resource, attribute, it));
    } else if (attribute.endsWith("_group_name")) {
      byValue.put(attribute + "=" + value.asText(), resource);
    } else if (value.asText().startsWith("sg-") || value.asText().startsWith("arn:")) {
      byValue.put(value.asText(), resource);
    }
  }

  /** The other resources that give this one's ARN, or the id of this security group. */
  Stream<Instance> ofIdOrArn(Instance resource) {
    return Stream.of(resource.text("id"), resource.arn())
        .distinct()
        .flatMap(it -> byValue.get(it).stream())
        .filter(it -> !it.place().equals(resource.place()));
  }

  /** A name is unique only within one service, region and account. */
  Stream<Instance> ofName(Instance group, String attribute) {
    return byValue.get(attribute + "=" + group.text("name")).stream()
        .filter(it -> isOfElastiCache(it) == isOfElastiCache(group))
        .filter(new Attributes(group)::isBeside);
  }

  private static boolean isOfElastiCache(Instance resource) {
    return resource.type().startsWith("aws_elasticache_");
  }
}
