package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Translator;
import java.util.List;

/**
 * OpenSearch domains, as Resources of the Recipe {@code opensearch-domain}. The provider has two
 * types for them, which describe the same domains.
 */
final class DomainTranslator implements Translator {

  private static final List<String> TYPES =
      List.of("aws_opensearch_domain", "aws_elasticsearch_domain");

  @Override
  public void draft(Drafts drafts) {
    for (var type : TYPES) {
      for (var domain : drafts.free(type)) {
        BuiltInDraft.adopt(drafts, "opensearch-domain", domain, domain.text("domain_name"))
            .ifPresent(DomainTranslator::describe);
      }
    }
  }

  private static void describe(BuiltInDraft resource) {
    var domain = resource.main();
    var version = domain.text("engine_version") + domain.text("elasticsearch_version");
    if (version.startsWith("OpenSearch_") && !version.equals("OpenSearch_2.19")) {
      resource.input("engine_version", version.substring("OpenSearch_".length()));
    }
    resource.keptIf(version.matches("(Elasticsearch_)?[0-9.]+"), "its version of Elasticsearch");
    var nodes = domain.block("cluster_config");
    var type = nodes.path("instance_type").asText("").replaceFirst("[.]elasticsearch$", ".search");
    if (!type.equals("t3.medium.search")) {
      resource.input("instance_type", type);
    }
    resource.input("instances", nodes.path("instance_count"), 1);
    if (domain.block("ebs_options").path("ebs_enabled").asBoolean()) {
      resource.input("volume_gib", domain.block("ebs_options").path("volume_size"), 20);
    }
    resource.keptIf(nodes.path("dedicated_master_enabled").asBoolean(), "its master nodes");
    resource.keptIf(!domain.text("access_policies").isEmpty(), "its access policy");
    noteWeaknesses(resource);
    resource.needNetwork();
    for (var each : TYPES) {
      resource.takeAsTheyAre(each + "_policy", "domain_name");
      resource.takeAsTheyAre(each + "_saml_options", "domain_name");
    }
    var password =
        domain.block("advanced_security_options").at("/master_user_options/0/master_user_password");
    resource.keepPassword(password.asText(""));
  }

  private static void noteWeaknesses(BuiltInDraft resource) {
    var domain = resource.main();
    var endpoint = domain.block("domain_endpoint_options");
    resource.tightenIf(
        BuiltInDraft.isOff(domain.block("encrypt_at_rest").path("enabled")),
        "is not encrypted at rest");
    resource.tightenIf(
        BuiltInDraft.isOff(domain.block("node_to_node_encryption").path("enabled")),
        "does not encrypt between its nodes");
    resource.tightenIf(BuiltInDraft.isOff(endpoint.path("enforce_https")), "takes plain HTTP");
    resource.tightenIf(
        endpoint.path("tls_security_policy").asText("").contains("TLS-1-0"), "takes TLS 1.0");
    resource.weakIf(
        domain.get("vpc_options").isArray() && domain.get("vpc_options").isEmpty(),
        "is on the internet. Only a new domain can be in the Account's network");
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    BuiltInDraft.linkKey(
        draft, drafts, draft.main().block("encrypt_at_rest").path("kms_key_id").asText(""));
  }
}
