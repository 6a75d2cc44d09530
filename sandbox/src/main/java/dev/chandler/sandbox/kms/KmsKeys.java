package dev.chandler.sandbox.kms;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoJson;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Looks up keys, for KMS itself and for the services that encrypt with them. */
public record KmsKeys(Moto moto, String account, String region) {
  /** A key, with its state as KMS's API names it. */
  public record Key(String id, String arn, String description, String state) {
    public String account() {
      return Caller.accountOf(arn);
    }
  }

  /** Returns whether the reference is the alias of an AWS managed key. */
  public static boolean isAwsManaged(String reference) {
    return reference.matches("(arn:.*:)?alias/aws/[\\w/-]+");
  }

  /** Finds a key by its id or ARN, or by an alias's name or ARN. */
  public Optional<Key> find(String reference) throws IOException {
    var arn = Splitter.on(':').splitToList(reference);
    if (reference.isEmpty() || (arn.size() == 6 && !arn.get(3).equals(region))) {
      return Optional.empty();
    }
    var api = new KmsKeys(moto, arn.size() == 6 ? arn.get(4) : account, region).api();
    var input = Trees.object().put("KeyId", reference);
    if (isAwsManaged(reference)) {
      provide(api, reference);
    }
    return api.find("DescribeKey", input)
        .map(answer -> answer.path("KeyMetadata"))
        .map(
            key ->
                new Key(
                    key.path("KeyId").asText(),
                    key.path("Arn").asText(),
                    key.path("Description").asText(),
                    key.path("KeyState").asText()));
  }

  /**
   * Creates an AWS managed key on first use, as AWS does. moto knows a few such keys and creates
   * them on DescribeKey, so that read is journaled as a write.
   */
  private static synchronized void provide(MotoJson api, String reference) throws IOException {
    var alias = reference.substring(reference.indexOf("alias/"));
    var input = Trees.object().put("KeyId", alias);
    api.moto().writeOnce(api.account(), api.request("DescribeKey", input));
    if (api.find("DescribeKey", input).isEmpty()) {
      var key = api.write("CreateKey", Trees.object()).json().at("/KeyMetadata/KeyId").asText();
      api.write("CreateAlias", Trees.object().put("AliasName", alias).put("TargetKeyId", key));
    }
    var id = api.read("DescribeKey", input).json().at("/KeyMetadata/KeyId").asText();
    var policy = KeyPolicy.managedBy(Caller.nameOf(alias), api.account(), api.region());
    api.moto()
        .writeOnce(
            api.account(), api.request("PutKeyPolicy", aboutPolicy(id).put("Policy", policy)));
  }

  String policy(Key key) throws IOException {
    return holding(key).read("GetKeyPolicy", aboutPolicy(key.id())).json().path("Policy").asText();
  }

  private static ObjectNode aboutPolicy(String keyId) {
    return Trees.object().put("KeyId", keyId).put("PolicyName", "default");
  }

  /** Returns the condition keys for a key's tags. */
  Map<String, String> tagContext(Key key) throws IOException {
    var tags = holding(key).read("ListResourceTags", Trees.object().put("KeyId", key.id()));
    return asContext("aws:ResourceTag/", tags.json());
  }

  /** Returns the {@code Tags} of a request or reply as condition keys. */
  static Map<String, String> asContext(String prefix, JsonNode holder) {
    var context = new HashMap<String, String>();
    for (var tag : holder.path("Tags")) {
      context.put(
          (prefix + tag.path("TagKey").asText()).toLowerCase(Locale.ROOT),
          tag.path("TagValue").asText());
    }
    return context;
  }

  /** Returns direct access to moto's KMS in the key's own account. */
  MotoJson holding(Key key) {
    return new KmsKeys(moto, key.account(), region).api();
  }

  List<String> aliases(Key key) throws IOException {
    return holding(key)
        .find("ListAliases", Trees.object().put("KeyId", key.id()))
        .map(answer -> answer.findValuesAsText("AliasName"))
        .orElse(List.of());
  }

  /** Returns direct access to moto's KMS. Unlike {@link #find}, it creates no AWS managed key. */
  public MotoJson api() {
    return new MotoJson(moto, "kms", "TrentService", account, region);
  }
}
