package dev.chandler.sandbox.sns;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Creates, changes and deletes topics. The caller holds a lock around each change. */
final class Topics {
  private static final String FIFO = "FifoTopic";
  private static final String FEEDBACK = "(Application|Firehose|HTTP|Lambda|SQS)";

  private final Moto moto;
  private final Store<Topic> store;

  Topics(ServiceContext surroundings) {
    moto = surroundings.moto();
    store = new Store<>(surroundings.folder().resolve("sns/topics"), Topic.class);
  }

  Optional<Topic> find(TopicArn arn) {
    return store.find(arn.scope(), arn.name());
  }

  Topic require(TopicArn arn) {
    return find(arn).orElseThrow(() -> SnsErrors.notFound("Topic"));
  }

  List<Topic> in(Scope scope) {
    return store.list(scope);
  }

  /** Returns the topic that CreateTopic asks for, unsaved, or the same one if it exists already. */
  Topic requested(TopicArn arn, JsonNode given) throws IOException {
    var fifo = given.path(FIFO).asBoolean();
    if (!arn.name().matches(fifo ? "[\\w-]{1,251}\\.fifo" : "[\\w-]{1,256}")) {
      throw SnsErrors.invalid("Topic Name");
    }
    var topic = find(arn).orElseGet(() -> initial(arn));
    var wanted = topic;
    for (var attribute : given.properties()) {
      if (!attribute.getKey().equals(FIFO)) {
        wanted = with(wanted, attribute.getKey(), attribute.getValue().asText());
      }
    }
    if (find(arn).isPresent() && !wanted.equals(topic)) {
      throw SnsErrors.invalid("Attributes Reason: Topic already exists with different attributes");
    }
    return wanted;
  }

  void set(TopicArn arn, String name, String value) throws IOException {
    save(with(require(arn), name, value));
  }

  void save(Topic topic) {
    store.put(topic.arn().scope(), topic.arn().name(), topic);
  }

  void delete(TopicArn arn) {
    store.remove(arn.scope(), arn.name());
  }

  private static Topic initial(TopicArn arn) {
    var attributes = new TreeMap<>(Map.of("Policy", TopicPolicy.initial(arn), "DisplayName", ""));
    if (arn.isFifo()) {
      attributes.put(FIFO, "true");
      attributes.put("ContentBasedDeduplication", "false");
    }
    return new Topic(arn, attributes);
  }

  private Topic with(Topic topic, String name, String value) throws IOException {
    var attributes = new TreeMap<>(topic.attributes());
    if (name.equals("Policy")) {
      attributes.put(name, TopicPolicy.checked(value, topic.arn(), moto));
    } else if (!value.matches(valuesOf(name, topic.arn()))) {
      throw SnsErrors.invalid("Attributes Reason: " + name + ": Invalid value [" + value + "]");
    } else if (value.isEmpty() && !name.equals("DisplayName")) {
      attributes.remove(name);
    } else {
      attributes.put(name, value);
    }
    return new Topic(topic.arn(), attributes);
  }

  /** Returns the pattern of an attribute's values, or throws if the topic has no such attribute. */
  private static String valuesOf(String name, TopicArn arn) {
    var json = "(?s)|\\s*\\{.*";
    return switch (name) {
      case "DisplayName" -> ".{0,100}";
      case "KmsMasterKeyId" -> ".*";
      case "DeliveryPolicy" -> json;
      case "SignatureVersion" -> "1|2";
      case "TracingConfig" -> "PassThrough|Active";
      case String _ when arn.isFifo() && name.equals("ContentBasedDeduplication") -> "true|false";
      case String _ when arn.isFifo() && name.equals("FifoThroughputScope") -> "Topic|MessageGroup";
      case String _ when arn.isFifo() && name.equals("ArchivePolicy") -> json;
      case String _ when name.matches(FEEDBACK + "(Success|Failure)FeedbackRoleArn") -> "|arn:.+";
      case String _ when name.matches(FEEDBACK + "SuccessFeedbackSampleRate") -> "\\d{0,2}|100";
      default -> throw SnsErrors.invalid("AttributeName");
    };
  }
}
