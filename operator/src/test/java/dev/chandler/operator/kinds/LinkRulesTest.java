package dev.chandler.operator.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.document.SourceFile;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The mistakes in links that need no other object to be seen. */
class LinkRulesTest {

  private static <S> List<Problem> problems(KindType<S, ?> kind, String fields) {
    var tree =
        new SourceFile("test", "--- {" + fields + "}")
            .documents(new ArrayList<>())
            .getFirst()
            .tree();
    return kind.logic().problems("it", Json.convert(tree, kind.specType()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Queue    | subscriptions: [{}]                                           | spec.subscriptions[0]: needs exactly one
          Queue    | subscriptions: [{topic: a}, {topic: a}]                       | spec.subscriptions[1].topic: is listed twice
          Queue    | subscriptions: [{topic: a, prefix: x}]                        | spec.subscriptions[0].prefix: is only for a bucket
          Queue    | subscriptions: [{topic: a, filter: {type: paid}}]             | spec.subscriptions[0].filter.type: must be a list
          Queue    | subscriptions: [{topic: a, filter: {}}]                       | spec.subscriptions[0].filter: needs a key
          Queue    | subscriptions: [{topic: a, filter: {a: {b: [1]}}}]            | spec.subscriptions[0].filter.a: must be a list
          Queue    | subscriptions: [{topic: a, filter: {a: [{prefx: p}]}}]        | spec.subscriptions[0].filter.a[0]: must be a value
          Queue    | subscriptions: [{topic: a, filter: {a: [1], b: [1], c: [1], d: [1], e: [1], f: [1]}}] | spec.subscriptions[0].filter: has 6 keys
          Queue    | subscriptions: [{topic: a, filter: {a: [1,2,3,4,5,6], b: [1,2,3,4,5,6], c: [1,2,3,4,5]}}] | spec.subscriptions[0].filter: has 180 combinations
          Queue    | fifo: true, subscriptions: [{bucket: a}]                      | spec.subscriptions[0].bucket: S3 cannot send events to a FIFO
          Queue    | subscriptions: [{bucket: a, suffix: '*.jpg'}]                 | spec.subscriptions[0].suffix: is plain text
          Queue    | subscriptions: [{bucket: a, prefix: in/}, {bucket: a, suffix: .jpg}] | spec.subscriptions[1]: overlaps spec.subscriptions[0]
          Queue    | sharedWith: {prefix: a}                                       | spec.sharedWith.prefix: is only for a bucket
          Queue    | statements: [{principals: [bob], actions: ['sqs:*']}]         | spec.statements[0].principals[0]: is not an account's id
          Topic    | statements: [{principals: ['*'], actions: ['sns:*']}]         | spec.statements[0].actions[0]: a topic's policy takes no wildcard
          Topic    | kmsKey: resource/a, kmsKeyArn: arn                            | spec.kmsKey: cannot go with
          Cache    | kmsKey: resource/a, encrypted: false                          | spec.kmsKey: needs spec.encrypted
          Bucket   | statements: [{principals: ['*'], actions: ['sqs:*']}]         | spec.statements[0].actions[0]: is not an action that starts with s3:
          Bucket   | kmsKey: resource/a, statements: [{principals: ['*'], actions: [s3:GetObject]}] | spec.statements[0].principals: the public cannot
          Bucket   | statements: [{principals: ['*'], actions: [s3:GetBucketAcl], prefix: a}] | spec.statements[0].actions[0]: is about the whole bucket
          Bucket   | versioning: false, replication: {bucket: a}                   | spec.replication: needs spec.versioning
          Bucket   | objectLock: {mode: Compliance}                                | spec.objectLock.mode: needs days
          Bucket   | lifecycle: [{tags: {a: b}, abortUploadsAfterDays: 1}]         | spec.lifecycle[0].abortUploadsAfterDays: S3 refuses
          Bucket   | lifecycle: [{largerThanBytes: 9, smallerThanBytes: 9, expireAfterDays: 1}] | spec.lifecycle[0].smallerThanBytes: must be more
          Bucket   | lifecycle: [{oldVersionTransitions: [{afterDays: 5, storageClass: STANDARD_IA}]}] | spec.lifecycle[0].oldVersionTransitions[0].afterDays: must be at least 30
          Identity | access: [{bucket: a, prefix: 'in/*', level: Read}]            | spec.access[0].prefix: is plain text
          Identity | access: [{kafkaCluster: a, prefix: in/, level: Read}]         | spec.access[0].prefix: for a kafkaCluster
          Identity | serviceAccount: a, serviceAccounts: [b]                       | spec.serviceAccounts: cannot go with
          Identity | trust: [{principal: '*'}]                                     | spec.trust[0].principal: is not
          Identity | trust: [{principal: 'arn:aws:iam::111111111111:oidc-provider/t'}] | spec.trust[0].conditions: needs a StringEquals
          Identity | trust: [{principal: 'arn:aws:iam::111111111111:oidc-provider/t', conditions: [{test: StringLike, key: 't:sub', values: ['repo:*']}]}] | spec.trust[0].conditions: needs a StringEquals
          Resource | recipe: r, inputsFrom: {origin: bucket/other/assets}          | spec.inputsFrom.origin: must name an object of this namespace
          Resource | recipe: r, inputs: {a: 1}, inputsFrom: {a: bucket/b}          | spec.inputsFrom.a: is also in spec.inputs
          Recipe   | module: {files: {a: b}}, inputsFrom: {a: {kinds: [Resource]}} | spec.inputsFrom.a.recipes: is required
          Recipe   | module: {files: {a: b}}, inputsFrom: {a: {kinds: [Bucket], value: '{{ url }}'}} | spec.inputsFrom.a.value: there is no key "url"
          Recipe   | module: {files: {a: b}}, inputsFrom: {a: {kinds: [Bucket], statements: [{principals: ['*'], actions: [s3:GetObject]}]}} | spec.inputsFrom.a.statements[0].principals: cannot make
          """)
  void namesTheFieldAndTheCause(String kind, String fields, String expected) {
    assertThat(problems(AllKinds.OFFLINE.get(kind), fields))
        .singleElement()
        .asString()
        .startsWith(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Queue    | subscriptions: [{bucket: a, suffix: .png}, {bucket: a, suffix: .jpg}, {bucket: a, events: [Removed]}, {bucket: b}]
          Queue    | subscriptions: [{topic: a, filterOn: Body, filter: {$or: [{a: {b: [1, null]}}, {c: [{exists: false}]}]}}]
          Identity | trust: [{principal: 'arn:aws:iam::111111111111:oidc-provider/t', conditions: [{test: StringLike, key: 't:sub', values: ['repo:acme/*']}]}]
          """)
  void acceptsWhatAwsDoes(String kind, String fields) {
    assertThat(problems(AllKinds.OFFLINE.get(kind), fields)).isEmpty();
  }
}
