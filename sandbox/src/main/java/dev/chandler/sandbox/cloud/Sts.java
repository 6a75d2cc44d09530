package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** STS, in place of moto's, which lets anyone assume anything. */
record Sts(Directory directory, Keys keys, InstantSource clock) {
  private static final int MIN_SECONDS = 900;
  private static final int DEFAULT_SECONDS = 3600;
  private static final int MAX_CHAINED_SECONDS = 3600;
  private static final int MAX_SECONDS = 43_200;

  Reply answer(Caller caller, Operation operation, Request request) throws IOException {
    var result =
        switch (operation.action()) {
          case "GetCallerIdentity" ->
              "<Arn>%s</Arn><UserId>%s</UserId><Account>%s</Account>"
                  .formatted(caller.arn(), id(caller), caller.account());
          case "AssumeRole" -> assumeRole(caller, operation, request);
          default ->
              throw new Refused(
                  400,
                  "InvalidAction",
                  "The sandbox's STS has AssumeRole and GetCallerIdentity only");
        };

    return Reply.of(
        200,
        "text/xml",
        "<%1$sResponse><%1$sResult>%2$s</%1$sResult></%1$sResponse>"
            .formatted(operation.action(), result));
  }

  private String assumeRole(Caller caller, Operation operation, Request request)
      throws IOException {
    var parameters = request.parameters();
    var arn = operation.resource();
    var name = parameters.getOrDefault("RoleSessionName", "");
    int seconds =
        requireNonNullElse(
            Ints.tryParse(
                parameters.getOrDefault("DurationSeconds", Integer.toString(DEFAULT_SECONDS))),
            0);
    require(arn.matches("arn:aws:iam::\\d{12}:role/\\S+"), arn + " is invalid");
    require(
        name.matches("[\\w+=,.@-]{2,64}"),
        "Value at 'roleSessionName' must have 2 to 64 characters of [\\w+=,.@-]");
    require(
        seconds >= MIN_SECONDS && seconds <= MAX_SECONDS,
        "Value at 'durationSeconds' must be from " + MIN_SECONDS + " to " + MAX_SECONDS);
    // AWS does not say whether the role is missing or closed.
    var role = directory.role(arn).orElse(null);
    if (role == null || !new Authorizer(directory).mayAssume(caller, role, operation, request)) {
      throw Refused.denied(caller, operation.permission(), arn);
    }
    require(
        caller.isUser() || seconds <= MAX_CHAINED_SECONDS,
        "The requested DurationSeconds exceeds the 1 hour session limit for roles assumed by role chaining.");
    require(
        seconds <= role.maxSessionSeconds(),
        "The requested DurationSeconds exceeds the MaxSessionDuration set for this role.");
    var session = new Caller(arn, name);
    var expires = clock.instant().plusSeconds(seconds).truncatedTo(ChronoUnit.SECONDS);
    var key = keys.ofSession(session, expires);
    return """
        <Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>\
        <SessionToken>%s</SessionToken><Expiration>%s</Expiration></Credentials>\
        <AssumedRoleUser><Arn>%s</Arn><AssumedRoleId>%s</AssumedRoleId></AssumedRoleUser>"""
        .formatted(key.id(), key.secret(), key.token(), expires, session.arn(), id(session));
  }

  private static String id(Caller caller) {
    var hash =
        Hashing.sha256()
            .hashString(caller.principal(), UTF_8)
            .toString()
            .substring(0, 17)
            .toUpperCase(Locale.ROOT);
    return caller.isUser() ? "AIDA" + hash : "AROA" + hash + ":" + caller.session();
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new Refused(400, "ValidationError", otherwise);
    }
  }
}
