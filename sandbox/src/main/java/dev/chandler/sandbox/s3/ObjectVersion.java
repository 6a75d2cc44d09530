package dev.chandler.sandbox.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * An object, which may or may not exist.
 *
 * @param id the version; empty for the latest
 */
record ObjectVersion(Bucket bucket, String key, String id) {
  private static final Escaper PATH = new PercentEscaper("-._~/", false);

  /** Returns the object that a call is about. */
  static ObjectVersion of(Bucket bucket, Call call) {
    return new ObjectVersion(
        bucket,
        call.operation().resource().substring(bucket.arn("").length()),
        call.request().query().getOrDefault("versionId", ""));
  }

  /** Returns the object that a call copies from, if it is a copy. */
  static Optional<ObjectVersion> copiedBy(Bucket bucket, Call call) {
    var header = call.request().header("x-amz-copy-source");
    if (header.isEmpty()) {
      return Optional.empty();
    }
    var parts = Splitter.on("?versionId=").limit(2).splitToList(header);
    var path = URLDecoder.decode(parts.getFirst().replace("+", "%2B"), UTF_8);
    var names = Splitter.on('/').limit(2).splitToList(path.replaceFirst("^/", ""));
    if (names.size() < 2 || !Creation.isBucketName(names.getFirst())) {
      throw S3Errors.invalidArgument("Invalid copy source object key");
    }
    return Optional.of(
        new ObjectVersion(
            bucket.other(names.getFirst()),
            names.getLast(),
            parts.size() == 1 ? "" : parts.getLast()));
  }

  String arn() {
    return bucket.arn(key);
  }

  /** Returns the IAM action for a verb, which is another one if a version is named. */
  String permission(String verb) {
    return "s3:" + verb + (id.isEmpty() ? "Object" : "ObjectVersion");
  }

  Reply head() throws IOException {
    return bucket.moto().read(bucket.owner(), request("HEAD"));
  }

  Map<String, String> tags() throws IOException {
    var tags = new TreeMap<String, String>();
    var reply = bucket.moto().read(bucket.owner(), request("GET", "tagging", ""));
    Xml.of(reply).all("TagSet", "Tag").forEach(it -> tags.put(it.text("Key"), it.text("Value")));
    return tags;
  }

  /** Builds the gateway's own request to moto about this object. */
  Request request(String method) {
    return request(method, "", "");
  }

  /** Builds such a request about a part of the object, such as {@code tagging}, or about none. */
  Request request(String method, String part, String body) {
    var query =
        Stream.of(part, id.isEmpty() ? "" : "versionId=" + PATH.escape(id))
            .filter(it -> !it.isEmpty())
            .toList();
    var path = "/" + bucket.name() + "/" + PATH.escape(key);
    return Moto.request(
        "s3", method, query.isEmpty() ? path : path + "?" + String.join("&", query), body);
  }
}
