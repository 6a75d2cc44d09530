package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoQuery;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Map;

/**
 * Provides a few of the AWS managed policies. moto can load only all of them or none, and loading
 * all for each account is slow. So an account gets a copy of a policy when it first names one.
 * Requests and replies are rewritten between the real ARN and the copy's.
 */
record AwsManagedPolicies(Moto moto, String account) {
  private static final String AWS = "arn:aws:iam::aws:policy/";
  private static final String COPY_PATH = "/aws-managed/";

  /** Each policy's single statement, keyed by the policy's ARN. */
  private static final Map<String, String> STATEMENTS =
      Map.of(
          AWS + "service-role/AmazonRDSEnhancedMonitoringRole",
          """
          "Action": ["logs:CreateLogGroup", "logs:PutRetentionPolicy", "logs:CreateLogStream",
                     "logs:PutLogEvents", "logs:DescribeLogStreams", "logs:GetLogEvents"],
          "Resource": "arn:aws:logs:*:*:log-group:RDS*"
          """,
          AWS + "AmazonS3ReadOnlyAccess",
          """
          "Action": ["s3:Get*", "s3:List*", "s3:Describe*"], "Resource": "*"
          """,
          AWS + "AmazonEC2ContainerRegistryReadOnly",
          """
          "Action": ["ecr:GetAuthorizationToken", "ecr:BatchCheckLayerAvailability", "ecr:GetDownloadUrlForLayer",
                     "ecr:GetRepositoryPolicy", "ecr:DescribeRepositories", "ecr:ListImages", "ecr:DescribeImages",
                     "ecr:BatchGetImage", "ecr:GetLifecyclePolicy", "ecr:GetLifecyclePolicyPreview",
                     "ecr:ListTagsForResource", "ecr:DescribeImageScanFindings"],
          "Resource": "*"
          """,
          AWS + "AmazonSQSFullAccess",
          """
          "Action": "sqs:*", "Resource": "*"
          """);

  Request toMoto(Operation operation, Request request) throws IOException {
    var arn =
        operation.service().equals("iam") ? request.parameters().getOrDefault("PolicyArn", "") : "";
    var statement = STATEMENTS.get(arn);
    if (statement == null) {
      return request;
    }
    if (!operation.action().matches("(Get|List|Attach|Detach).*")) {
      throw new Refused(403, "AccessDenied", "AWS's own policies cannot be changed");
    }
    var document =
        "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", "
            + statement
            + "}]}";
    var policy =
        Map.of("PolicyName", Caller.nameOf(arn), "Path", COPY_PATH, "PolicyDocument", document);
    moto.writeOnce(account, MotoQuery.iam(moto, account).request("CreatePolicy", policy));
    var form =
        request
            .text()
            .replaceFirst("PolicyArn=[^&]*", "PolicyArn=" + URLEncoder.encode(copy(arn), UTF_8));
    return new Request(
        request.method(),
        request.target(),
        request.headers(),
        ByteSource.wrap(form.getBytes(UTF_8)));
  }

  Reply fromMoto(Operation operation, Reply reply) throws IOException {
    if (!operation.service().equals("iam")) {
      return reply;
    }
    var text = reply.text();
    for (var arn : STATEMENTS.keySet()) {
      text = text.replace(copy(arn), arn);
    }
    return reply.saying(text);
  }

  private String copy(String arn) {
    return "arn:aws:iam::" + account + ":policy" + COPY_PATH + Caller.nameOf(arn);
  }
}
