package dev.chandler.aws.bucket;

import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.Statement;
import dev.chandler.aws.TakenStatements;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a bucket's policy has, beyond its refusal of plain HTTP.
 *
 * @param mayDeny whether the statements may include a Deny, and so must be marked as Chandler's
 * @param joinsAdopted whether Chandler writes to the policy although the bucket was adopted
 * @param isPublic whether a statement allows everyone, which S3 otherwise blocks
 */
record BucketPolicy(
    List<Statement> statements,
    TakenStatements taken,
    boolean mayDeny,
    boolean joinsAdopted,
    boolean isPublic) {

  /** The policy of a bucket that Chandler made. */
  String own(String arn) {
    var tlsOnly = Statement.denyingPlainHttp(List.of("s3:*"), List.of(arn, arn + "/*"));
    var document =
        Statement.document(Stream.concat(Stream.of(tlsOnly), statements.stream()).toList());
    return mayDeny && !statements.isEmpty() ? KeptStatements.marked(document, false) : document;
  }

  /** Chandler's part of the policy of an adopted bucket. */
  String shared(String arn, CloudAccount account) {
    var placeholder = Statement.placeholder("s3:GetBucketLocation", arn, account);
    return KeptStatements.marked(
        Statement.document(statements.isEmpty() ? List.of(placeholder) : statements), true);
  }
}
