package dev.chandler.sandbox.eks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Tags;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.Service;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Amazon EKS, as far as Pod Identity needs it. */
public final class Eks implements Service {
  /** The service that assumes a pod's role, and the audience of the pod's token. */
  public static final String PRINCIPAL = "pods.eks.amazonaws.com";

  /** The actions that a role's trust policy must allow to {@link #PRINCIPAL}. */
  public static final List<String> TRUSTED_ACTIONS = List.of("sts:AssumeRole", "sts:TagSession");

  private final Api api;
  private final Tags tags;
  private final Associations associations;

  public Eks(ServiceContext surroundings) {
    var folder = surroundings.folder().resolve("eks");
    api = new Api(surroundings.tools(), "eks");
    tags = new Tags(folder.resolve("tags"), why -> new Refused(400, "BadRequestException", why));
    associations =
        new Associations(
            folder.resolve("associations"), tags, surroundings.iam(), surroundings.clock());
  }

  /** Returns the association of a service account in the sandbox's own cluster. */
  public Optional<Association> associationOf(String namespace, String serviceAccount) {
    return associations.list(Cluster.OWN, namespace, serviceAccount).stream()
        .filter(
            it -> it.namespace().equals(namespace) && it.serviceAccount().equals(serviceAccount))
        .findFirst();
  }

  /**
   * Describes a call for the call log. An association's ARN does not show who owns it, so the
   * resource is given as the service account and the role instead.
   */
  @Override
  public Operation operation(Request request, String account, String region) {
    var action = api.action(request);
    var input = api.peek(request);
    var known = associations.find(idIn(input)).map(Association::describe).orElseGet(Trees::object);
    known.setAll(input);
    var label =
        Association.label(
            clusterIn(known),
            known.path("namespace").asText(),
            known.path("serviceAccount").asText());
    var resource = (label + " " + known.path("roleArn").asText()).strip();
    return new Operation("eks", action, "eks:" + action, resource.isEmpty() ? "*" : resource);
  }

  @Override
  public List<Requirement> requirements(Call call) {
    var input = api.peek(call.request());
    var path =
        input.has("associationId")
            ? "podidentityassociation/" + clusterIn(input) + "/" + idIn(input)
            : "cluster/" + clusterIn(input);
    var own =
        Requirement.of(call, input.path("resourceArn").asText(Scope.of(call).arn("eks", path)));
    if (!input.has("roleArn")) {
      return List.of(own);
    }
    var role = input.path("roleArn").asText();
    return List.of(
        own,
        Requirement.of(call, "iam:PassRole", role).given(Map.of("iam:passedtoservice", PRINCIPAL)));
  }

  @Override
  public Reply answer(Call call) throws IOException {
    var action = call.operation().action();
    return api.reply(action, perform(action, Scope.of(call), api.input(call.request())));
  }

  private synchronized Object perform(String action, Scope scope, JsonNode input)
      throws IOException {
    if (input.has("resourceArn")) {
      return tag(scope, input);
    }
    if (!action.matches("DescribeCluster|.*PodIdentityAssociations?")) {
      throw new Refused(400, "InvalidRequestException", "The sandbox does not have " + action);
    }
    var cluster = Cluster.get(scope, clusterIn(input));
    return switch (action) {
      case "DescribeCluster" -> Map.of("cluster", cluster.describe());
      case "ListPodIdentityAssociations" -> list(cluster, input);
      case "CreatePodIdentityAssociation" -> shown(associations.create(cluster, input));
      case "UpdatePodIdentityAssociation" ->
          shown(associations.update(associations.get(cluster, idIn(input)), input));
      case "DeletePodIdentityAssociation" -> {
        var association = associations.get(cluster, idIn(input));
        var last = shown(association);
        associations.delete(association);
        yield last;
      }
      default -> shown(associations.get(cluster, idIn(input)));
    };
  }

  private JsonNode list(Cluster cluster, JsonNode input) {
    var found =
        associations.list(
            cluster, input.path("namespace").asText(), input.path("serviceAccount").asText());
    var paging =
        Trees.object()
            .put("NextToken", input.path("nextToken").asText())
            .put("MaxResults", input.path("maxResults").asInt(100));
    return Page.byNextToken(
        paging, "associations", found.stream().map(Association::describe).toList());
  }

  private Map<String, JsonNode> shown(Association association) {
    var described = association.describe();
    described.set("tags", Trees.of(tags.of(Cluster.SCOPE, association.arn())));
    return Map.of("association", described);
  }

  /** Adds or removes the tags that the input names. Only associations have tags. */
  private Map<String, Object> tag(Scope scope, JsonNode input) {
    var arn = input.path("resourceArn").asText();
    if (!scope.equals(Cluster.SCOPE)
        || associations.find(idIn(input)).filter(it -> it.arn().equals(arn)).isEmpty()) {
      throw new Refused(404, "NotFoundException", "There is no association " + arn);
    }
    if (input.has("tags")) {
      tags.add(scope, arn, input.path("tags"));
    }
    if (input.has("tagKeys")) {
      tags.remove(scope, arn, Trees.strings(input.path("tagKeys")));
    }
    return Map.of("tags", tags.of(scope, arn));
  }

  private static String clusterIn(JsonNode input) {
    return input.path("clusterName").asText(input.path("name").asText());
  }

  private static String idIn(JsonNode input) {
    return input.path("associationId").asText(Caller.nameOf(input.path("resourceArn").asText()));
  }

  @Override
  public Reply refusal(Refused refused, Request request, Operation operation) {
    var aboutTags = operation.action().endsWith("Resource");
    return api.refusal(
        switch (refused.code()) {
          case "AccessDenied", "ExpiredToken" -> refused.as(403, refused.code() + "Exception");
          case "Throttling" -> refused.as(429, "ThrottlingException");
          case "InternalError" -> refused.as(500, "ServerException");
          case "BadRequestException" ->
              aboutTags ? refused : refused.as(400, "InvalidParameterException");
          default -> refused;
        });
  }
}
