package dev.chandler.operator.rollout;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;

/**
 * An Argo Rollout. Chandler rolls it by changing its pod template, as for a Deployment, so that the
 * Rollout's own strategy applies. {@code restartAt} is not used, because it would evict pods before
 * their replacements are ready. A Rollout with a {@code workloadRef} has no template, and follows
 * the Deployment that it refers to.
 */
@Group("argoproj.io")
@Version("v1alpha1")
@Kind("Rollout")
public final class ArgoRollout extends CustomResource<JsonNode, JsonNode> implements Namespaced {}
