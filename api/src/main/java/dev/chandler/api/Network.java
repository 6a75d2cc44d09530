package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The network for Caches, Databases and KafkaClusters in one region. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Network(
    @Required
        @Pattern("^vpc-[0-9a-f]+$")
        @JsonPropertyDescription("The id of the VPC, which starts with vpc-.")
        String vpcId,
    @Required
        @Size(min = 2, max = 20)
        @JsonPropertyDescription("Private subnets, in different zones.")
        List<String> subnetIds,
    @Required
        @Size(min = 1, max = 12)
        @JsonPropertyDescription(
            "The security groups of the clients, such as the cluster's nodes. Only these may connect.")
        List<String> clientSecurityGroupIds,
    @JsonPropertyDescription("Certificate authorities in PEM, which Secrets pass on as ca.crt.")
        @Nullable Authorities authorities) {

  /** The certificate authorities that sign the server certificates, for each kind. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Authorities(
      @Size(max = MAX_PEM)
          @JsonPropertyDescription(
              "The authority for Caches. It is not needed on AWS, whose certificates are publicly trusted.")
          @Nullable String cache,
      @Size(max = MAX_PEM)
          @JsonPropertyDescription(
              "The authority for Databases. On AWS, this is RDS's certificate bundle for the region.")
          @Nullable String database,
      @Size(max = MAX_PEM)
          @JsonPropertyDescription(
              "The authority for KafkaClusters. It is not needed on AWS, whose certificates are publicly trusted.")
          @Nullable String kafka) {
    public static final Authorities NONE = new Authorities(null, null, null);
  }

  private static final int MAX_PEM = 32_768;
}
