package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A SCRAM user of a KafkaCluster. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription("A SCRAM user of a KafkaCluster, with its ACLs.")
@ValidationRule(
    value = "has(self.spec.kafkaCluster)",
    fieldPath = ".spec.kafkaCluster",
    message = "is required")
public final class KafkaUser extends CloudObject<KafkaUserSpec> {}
