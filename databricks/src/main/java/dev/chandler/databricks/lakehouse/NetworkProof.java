package dev.chandler.databricks.lakehouse;

import dev.chandler.aws.AwsErrors;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Subnet;

/**
 * Finds the VPC and the subnets. Before anything is created, refuses a network that Databricks
 * would refuse.
 */
record NetworkProof(LakehouseParts parts) implements ProofStep {
  /**
   * The network's ids, as they appear in the outputs. The security group's id comes from {@link
   * LakehouseStack}.
   */
  record Found(
      @Nullable String vpcId, @Nullable List<String> subnetIds, @Nullable String securityGroupId) {}

  @Override
  public String fingerprint() {
    return Json.digest(parts);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    if (parts.place().adopted()) {
      return new Progress.Done(Outputs.NONE);
    }
    var spec = parts.spec();
    var fixed =
        Optional.ofNullable(context.ledger().entry().proven())
            .map(it -> it.outputs().as(Found.class))
            .map(it -> new Found(it.vpcId(), it.subnetIds(), null));
    // Editing the Account's network does not move an existing workspace.
    var found =
        fixed
            .filter(_ -> spec.subnets().isEmpty())
            .orElseGet(() -> find(parts.place().aws().ec2(parts.place().connection())));
    if (fixed.filter(it -> !it.equals(found)).isPresent()) {
      throw Failure.invalid(
          "spec.subnets",
          "are fixed once the workspace runs, and are " + fixed.get().subnetIds(),
          "Undo the edit.");
    }
    return new Progress.Done(Outputs.of(found));
  }

  private Found find(Ec2Client ec2) {
    var spec = parts.spec();
    try {
      var name = spec.vpc() != null ? spec.vpc() : parts.place().network().vpcId();
      var vpc =
          only(
                  "spec.vpc",
                  "VPC",
                  name,
                  ec2.describeVpcs(it -> it.filters(named("vpc", name))).vpcs())
              .vpcId();
      var subnets =
          (spec.subnets().isEmpty() ? parts.place().network().subnetIds() : spec.subnets())
              .stream()
                  .map(
                      each ->
                          only(
                              "spec.subnets",
                              "subnet of " + vpc,
                              each,
                              ec2.describeSubnets(
                                      it -> it.filters(named("subnet", each), named("vpc", vpc)))
                                  .subnets()))
                  .toList();
      if (subnets.size() < 2
          || subnets.stream().map(Subnet::availabilityZone).distinct().count() < subnets.size()) {
        throw Failure.invalid(
            "spec.subnets",
            "Databricks needs two or more, each in a zone of its own",
            "Choose others.");
      }
      return new Found(vpc, subnets.stream().map(Subnet::subnetId).sorted().toList(), null);
    } catch (SdkException e) {
      throw AwsErrors.triage("looking for the network", e);
    }
  }

  private static Filter named(String type, String idOrName) {
    return Filter.builder()
        .name(idOrName.matches(type + "-\\p{XDigit}{8,17}") ? type + "-id" : "tag:Name")
        .values(idOrName)
        .build();
  }

  private <T> T only(String field, String what, String name, List<T> found) {
    if (found.size() != 1) {
      throw Failure.invalid(
          field,
          (found.isEmpty() ? "no " : "more than one ")
              + what
              + " in "
              + parts.place().region()
              + " has the id or the tag Name "
              + name,
          "Give its id.");
    }
    return found.getFirst();
  }
}
