package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.escape.Escaper;
import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Request;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A request's Signature Version 4, from its header or, if it was presigned, its query.
 *
 * @param scope date, region, service and {@code aws4_request}
 */
record Signature(
    Request request,
    String keyId,
    List<String> scope,
    String signedHeaders,
    String value,
    boolean presigned) {
  private static final Pattern HEADER =
      Pattern.compile(
          "AWS4-HMAC-SHA256 Credential=([^,]+), *SignedHeaders=([^,]+), *Signature=(\\w+)");
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmssX");
  private static final Escaper QUERY = new PercentEscaper("-._~", false);
  private static final Escaper PATH = new PercentEscaper("-._~/", false);

  static Optional<Signature> of(Request request) {
    var header = HEADER.matcher(request.header("authorization"));
    if (header.matches()) {
      return of(request, header.group(1), header.group(2), header.group(3), false);
    }
    var query = request.query();
    return of(
        request,
        query.getOrDefault("X-Amz-Credential", ""),
        query.getOrDefault("X-Amz-SignedHeaders", ""),
        query.getOrDefault("X-Amz-Signature", ""),
        true);
  }

  private static Optional<Signature> of(
      Request request, String credential, String headers, String value, boolean presigned) {
    var parts = Splitter.on('/').splitToList(credential);
    return parts.size() == 5
        ? Optional.of(
            new Signature(
                request, parts.getFirst(), parts.subList(1, 5), headers, value, presigned))
        : Optional.empty();
  }

  String service() {
    return scope.get(2);
  }

  String region() {
    return scope.get(1);
  }

  /** Returns the account that the key claims, unverified. It is used only to describe the call. */
  String claimedAccount() {
    return Keys.accountIn(keyId, field("X-Amz-Security-Token"));
  }

  /** Returns the signer, or throws unless the key is valid and the signature matches. */
  Caller verify(Keys keys, Instant now) {
    var s3 = service().equals("s3");
    var caller = keys.identify(keyId, field("X-Amz-Security-Token"), now, s3);
    var key = ("AWS4" + keys.secretOf(keyId)).getBytes(UTF_8);
    for (var part : scope) {
      key = Hashing.hmacSha256(key).hashString(part, UTF_8).asBytes();
    }
    var digest = Hashing.sha256().hashString(canonicalRequest(s3), UTF_8).toString();
    var signed =
        String.join("\n", "AWS4-HMAC-SHA256", field("X-Amz-Date"), String.join("/", scope), digest);
    if (!Hashing.hmacSha256(key).hashString(signed, UTF_8).toString().equals(value)) {
      throw new Refused(
          403,
          "SignatureDoesNotMatch",
          "The request signature we calculated does not match the signature you provided");
    }
    if (presigned
        && now.isAfter(
            TIME.parse(field("X-Amz-Date"), Instant::from)
                .plusSeconds(Long.parseLong(field("X-Amz-Expires"))))) {
      throw new Refused(403, "AccessDenied", "Request has expired");
    }
    return caller;
  }

  private String canonicalRequest(boolean s3) {
    var query =
        request.queryPairs().stream()
            .filter(it -> !it.getKey().equals("X-Amz-Signature"))
            .sorted(Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry::getValue))
            .map(it -> QUERY.escape(it.getKey()) + "=" + QUERY.escape(it.getValue()))
            .collect(joining("&"));
    var headers =
        Splitter.on(';')
            .splitToStream(signedHeaders)
            .map(name -> name + ":" + request.header(name).strip().replaceAll(" +", " ") + "\n")
            .collect(joining());
    var payload = request.header("x-amz-content-sha256");
    if (payload.isEmpty()) {
      payload =
          presigned && s3
              ? "UNSIGNED-PAYLOAD"
              : Hashing.sha256().hashBytes(request.bytes()).toString();
    }
    // Every service but S3 encodes the path a second time.
    return String.join(
        "\n",
        request.method(),
        s3 ? request.rawPath() : PATH.escape(request.rawPath()),
        query,
        headers,
        signedHeaders,
        payload);
  }

  private String field(String name) {
    return presigned
        ? request.query().getOrDefault(name, "")
        : request.header(name.toLowerCase(Locale.ROOT));
  }
}
