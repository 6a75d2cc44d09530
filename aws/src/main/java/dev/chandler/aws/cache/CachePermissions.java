package dev.chandler.aws.cache;

import static dev.chandler.aws.CommonPermissions.HERE;
import static dev.chandler.aws.CommonPermissions.describingKeys;
import static dev.chandler.aws.CommonPermissions.lendingKeys;
import static dev.chandler.aws.CommonPermissions.linkedRole;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Permission;
import java.util.List;
import java.util.Set;

/** The permissions to manage replication groups in ElastiCache. */
record CachePermissions() implements IamRequirement {
  @Override
  public String policy() {
    return "caches";
  }

  @Override
  public boolean isInANetwork() {
    return true;
  }

  @Override
  public Set<String> destructive() {
    return Set.of("elasticache:DeleteReplicationGroup");
  }

  @Override
  public List<Permission> permissions(AccountSpec spec) {
    return List.of(
        Permission.of(
            "elasticache",
            """
                DescribeCacheClusters DescribeCacheParameterGroups DescribeCacheParameters
                DescribeCacheSubnetGroups DescribeReplicationGroups ListTagsForResource
                """,
            "*"),
        Permission.of(
                "elasticache",
                """
                    AddTagsToResource CreateReplicationGroup CreateSnapshot DecreaseReplicaCount
                    DeleteReplicationGroup IncreaseReplicaCount ModifyReplicationGroup
                    ModifyReplicationGroupShardConfiguration RemoveTagsFromResource
                    """,
                HERE + "replicationgroup:{lettered}")
            .alsoOn(
                "elasticache",
                HERE + "cluster:{lettered}",
                HERE + "parametergroup:*",
                HERE + "snapshot:{lettered}",
                HERE + "subnetgroup:{lettered}"),
        Permission.of(
            "elasticache",
            """
                CreateCacheParameterGroup DeleteCacheParameterGroup ModifyCacheParameterGroup
                ResetCacheParameterGroup
                """,
            HERE + "parametergroup:{lettered}"),
        Permission.of(
            "elasticache",
            "CreateCacheSubnetGroup DeleteCacheSubnetGroup ModifyCacheSubnetGroup",
            HERE + "subnetgroup:{lettered}"),
        linkedRole("elasticache.amazonaws.com", "AWSServiceRoleForElastiCache"),
        describingKeys(),
        lendingKeys());
  }
}
