package dev.chandler.operator.rollout;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;

/**
 * A Rollout of Argo's. It is rolled through its template, like a Deployment, and so by its own
 * strategy: {@code restartAt} would evict pods before their successors are ready. One with a {@code
 * workloadRef} has no template, and follows the Deployment that has.
 */
@Group("argoproj.io")
@Version("v1alpha1")
@Kind("Rollout")
public final class ArgoRollout extends CustomResource<JsonNode, JsonNode> implements Namespaced {}
