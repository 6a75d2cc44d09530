package dev.chandler.sandbox.s3;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteSource;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.ServiceContext;
import dev.chandler.sandbox.wire.ServicePrincipal;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * A bucket, which may or may not exist. A setting in moto is named by its query parameter.
 *
 * @param account the caller's account
 * @param extras every bucket's settings that moto does not keep
 */
record Bucket(ServiceContext surroundings, Store<ObjectNode> extras, String account, String name) {
  enum Extra {
    OWNER,
    BLOCKED_ENCRYPTION_TYPE,
    PAYER,
    LIFECYCLE,
    MINIMUM_TRANSITION_SIZE,
    KEYS_OF_EMPTY_TAGS,
    NOTIFICATIONS,
    LOGGING,
    REPLICATION
  }

  /** Buckets' names are unique across accounts and regions. */
  private static final Scope GLOBAL = new Scope("", "");

  Moto moto() {
    return surroundings.moto();
  }

  Bucket other(String otherName) {
    return new Bucket(surroundings, extras, account, otherName);
  }

  String arn() {
    return "arn:aws:s3:::" + name;
  }

  String arn(String key) {
    return arn() + "/" + key;
  }

  /** Returns the account that has the bucket, or the caller's if it does not exist. */
  String owner() {
    return extra(Extra.OWNER).orElse(account);
  }

  String region() throws IOException {
    var constraint = find("location").map(it -> it.text().strip()).orElse("");
    return switch (constraint) {
      case "" -> "us-east-1";
      case "EU" -> "eu-west-1";
      default -> constraint;
    };
  }

  /** Returns S3, as other resources' policies see it when it acts for this bucket. */
  ServicePrincipal sender() {
    return new ServicePrincipal("s3.amazonaws.com", arn(), owner());
  }

  boolean exists() throws IOException {
    return moto().read(account, Moto.request("s3", "HEAD", "/" + name, "")).succeeded();
  }

  boolean isVersioned() throws IOException {
    return has("versioning", "Status", "Enabled");
  }

  /** Returns a setting, or empty if it is not set or the bucket does not exist. */
  Optional<Xml> find(String setting) throws IOException {
    var reply = get(setting);
    return reply.succeeded() ? Optional.of(Xml.of(reply)) : Optional.empty();
  }

  /** Returns whether an element of a setting, at any depth, has this text. */
  boolean has(String setting, String element, String text) throws IOException {
    return find(setting).filter(it -> it.texts(element).contains(text)).isPresent();
  }

  Reply get(String setting) throws IOException {
    return moto().read(account, Moto.request("s3", "GET", "/" + name + "?" + setting, ""));
  }

  Reply put(String setting, String document) throws IOException {
    return moto().write(account, Moto.request("s3", "PUT", "/" + name + "?" + setting, document));
  }

  Reply delete(String setting) throws IOException {
    return moto().write(account, Moto.request("s3", "DELETE", "/" + name + "?" + setting, ""));
  }

  Optional<String> extra(Extra extra) {
    return extras.find(GLOBAL, name).map(all -> all.path(extra.name()).textValue());
  }

  /** Returns an extra setting that is kept as XML, unless it is unset or was emptied. */
  Optional<Xml> document(Extra extra) throws IOException {
    var text = extra(extra).orElse("");
    return text.isEmpty()
        ? Optional.empty()
        : Optional.of(Xml.of(ByteSource.wrap(text.getBytes(StandardCharsets.UTF_8))));
  }

  void keep(Extra extra, String value) {
    extras.put(
        GLOBAL, name, extras.find(GLOBAL, name).orElseGet(Trees::object).put(extra.name(), value));
  }

  void forgetExtras() {
    extras.remove(GLOBAL, name);
  }
}
