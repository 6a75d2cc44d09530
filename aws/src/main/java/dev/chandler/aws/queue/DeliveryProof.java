package dev.chandler.aws.queue;

import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.links.KeyPolicy;
import dev.chandler.aws.links.PolicyCheck;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.util.Optional;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * Reads back the queue's policy and that of its key, and checks that they let each source deliver.
 * It sends and receives nothing, since a test message would reach the app.
 */
record DeliveryProof(Subscriptions subscriptions) implements ProofStep {

  @Override
  public String fingerprint() {
    return Json.digest(subscriptions.statements());
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var queue = subscriptions.queue();
    var found = QueueStep.attributes(queue);
    var policy = PolicyDocument.of(found.getOrDefault(QueueAttributeName.POLICY, ""));
    var notes = Outputs.NONE;
    for (var needed : subscriptions.statements()) {
      if (PolicyCheck.of(policy.only(it -> !PolicyDocument.denies(it)), needed)
          == PolicyCheck.Verdict.NO) {
        return context
            .backoff()
            .waitUntilDeadline("SQS does not show the policy of queue " + queue.name() + " yet");
      }
      var verdict = PolicyCheck.of(policy, needed);
      if (verdict == PolicyCheck.Verdict.NO) {
        return new Progress.Stalled(
            Reason.LinkRefused,
            "A Deny in the policy of queue " + queue.name() + " stops what it subscribes to",
            "Remove it, or exempt AWS's services with the condition Bool aws:PrincipalIsAWSService false.");
      }
      if (verdict == PolicyCheck.Verdict.MAYBE) {
        notes =
            Outputs.note(
                "deliveries",
                "Chandler could not check whether a Deny in its policy stops its subscriptions");
      }
    }
    // An adopted queue may have a key that its spec does not name.
    var keyId = found.getOrDefault(QueueAttributeName.KMS_MASTER_KEY_ID, "");
    if (keyId.isEmpty() || outputs.text("kmsKeyArn").equals(Optional.of(keyId))) {
      return new Progress.Done(notes);
    }
    var owner = context.ledger().address().describe();
    var key =
        keyId.endsWith("alias/aws/sqs")
            ? new KeyPolicy.Unusable(KeyPolicy.managed(owner))
            : KeyPolicy.read(queue, keyId, owner);
    return key.objection(subscriptions.keyStatements())
        .<Progress>map(it -> new Progress.Stalled(Reason.LinkRefused, it.refusal(), it.fix()))
        .orElse(new Progress.Done(notes.plus(key.doubt(subscriptions.keyStatements()))));
  }
}
