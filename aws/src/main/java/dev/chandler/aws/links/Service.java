package dev.chandler.aws.links;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.PolicyStatement;
import dev.chandler.api.Wildcards;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.OutsideStatements;
import dev.chandler.aws.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The services whose resources have a policy that Chandler merges, and what differs among them. */
public enum Service {
  S3("s3", 20_480, Integer.MAX_VALUE, "aws:s3:arn", "s3:GetObject", "s3:PutObject"),
  SQS("sqs", 8_192, 20, "aws:sqs:arn", "sqs:ReceiveMessage", "sqs:SendMessage"),
  SNS("sns", 30_720, 100, "aws:sns:topicArn", "", "sns:Publish"),
  KMS("kms", 32_768, Integer.MAX_VALUE, "", "", "");

  /** Left free for the statement that every policy starts with, and for a quarantine's Deny. */
  private static final int RESERVED_BYTES = 800;

  private static final int RESERVED_STATEMENTS = 2;

  private final String prefix;
  private final int mostBytes;
  private final int mostStatements;
  private final String encryptionContext;
  private final String decrypting;
  private final String encrypting;

  Service(
      String prefix,
      int mostBytes,
      int mostStatements,
      String encryptionContext,
      String decrypting,
      String encrypting) {
    this.prefix = prefix;
    this.mostBytes = mostBytes;
    this.mostStatements = mostStatements;
    this.encryptionContext = encryptionContext;
    this.decrypting = decrypting;
    this.encrypting = encrypting;
  }

  /** The service of a kind's resources. Of Resources, only keys have a policy that is merged. */
  public static Optional<Service> ofKind(String kind) {
    return Optional.ofNullable(
        Map.of("Bucket", S3, "Queue", SQS, "Topic", SNS, "Resource", KMS).get(kind));
  }

  public String prefix() {
    return prefix;
  }

  public boolean has(String action) {
    return Ascii.toLowerCase(action).startsWith(prefix + ":");
  }

  boolean hasRoomFor(List<Statement> statements) {
    var document = KeptStatements.marked(Statement.document(statements), false);
    return Utf8.encodedLength(document) <= mostBytes - RESERVED_BYTES
        && statements.size() <= mostStatements - RESERVED_STATEMENTS;
  }

  String limit() {
    return name()
        + " allows a policy "
        + mostBytes
        + " bytes"
        + (mostStatements == Integer.MAX_VALUE ? "" : " and " + mostStatements + " statements");
  }

  /** A statement of a spec or a Recipe, for the policy of the resource with this ARN. */
  public List<Statement> render(PolicyStatement written, String arn, CloudAccount account) {
    if (written.prefix() != null) {
      return underPrefix(written, arn, account);
    }
    var resources =
        switch (this) {
          case S3 -> List.of(arn, arn + "/*");
          case SQS, SNS -> List.of(arn);
          case KMS -> List.of("*");
        };
    return new OutsideStatements(account).of(written, resources);
  }

  /** Listing is an action on the bucket, so a condition limits it to the prefix. */
  private static List<Statement> underPrefix(
      PolicyStatement written, String arn, CloudAccount account) {
    var keys = written.prefix() + "*";
    var byListing = Multimaps.index(written.actions(), Service::isListing);
    BiFunction<Boolean, String, Stream<Statement>> part =
        (lists, resource) ->
            Stream.of(byListing.get(lists))
                .filter(it -> !it.isEmpty())
                .map(
                    it ->
                        new PolicyStatement(
                            written.effect(), written.principals(), it, null, written.conditions()))
                .flatMap(it -> new OutsideStatements(account).of(it, List.of(resource)).stream());
    return Stream.concat(
            part.apply(false, arn + "/" + keys),
            part.apply(true, arn).map(it -> it.and("StringLike", "s3:prefix", List.of(keys))))
        .toList();
  }

  static boolean isListing(String action) {
    return action.matches("(?i)s3:ListBucket(Versions)?");
  }

  /**
   * What the principals of that statement need of the resource's key. They may use the key only for
   * this resource, so the resource's policy still decides what they reach.
   */
  public List<Statement> forKey(PolicyStatement written, String arn, CloudAccount account) {
    var actions =
        includes(written, encrypting)
            ? List.of("kms:Decrypt", "kms:GenerateDataKey")
            : includes(written, decrypting) ? List.of("kms:Decrypt") : List.<String>of();
    var principals = written.principals().stream().filter(it -> !it.equals("*")).toList();
    if (written.effect() == IdentitySpec.Effect.Deny || actions.isEmpty() || principals.isEmpty()) {
      return List.of();
    }
    var sources =
        written.conditions().stream()
            .filter(it -> it.key().equalsIgnoreCase("aws:SourceAccount"))
            .toList();
    return KMS
        .render(
            new PolicyStatement(written.effect(), principals, actions, null, sources), arn, account)
        .stream()
        .map(
            it ->
                it.and(
                    "StringLike",
                    "kms:EncryptionContext:" + encryptionContext,
                    this == S3 ? List.of(arn, arn + "/*") : List.of(arn)))
        .toList();
  }

  private static boolean includes(PolicyStatement written, String action) {
    return Wildcards.anyCovers(
        Lists.transform(written.actions(), Ascii::toLowerCase), Ascii.toLowerCase(action));
  }
}
