package dev.chandler.kinds.cache;

import static dev.chandler.kinds.aws.CommonRights.HERE;
import static dev.chandler.kinds.aws.CommonRights.describingKeys;
import static dev.chandler.kinds.aws.CommonRights.lendingKeys;
import static dev.chandler.kinds.aws.CommonRights.linkedRole;

import dev.chandler.api.AccountSpec;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.aws.Right;
import java.util.List;
import java.util.Set;

/** The rights to manage replication groups in ElastiCache. */
record CacheRights() implements Need {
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
  public List<Right> rights(AccountSpec spec) {
    return List.of(
        Right.of(
            "elasticache",
            """
                DescribeCacheClusters DescribeCacheParameterGroups DescribeCacheParameters
                DescribeCacheSubnetGroups DescribeReplicationGroups ListTagsForResource
                """,
            "*"),
        Right.of(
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
        Right.of(
            "elasticache",
            """
                CreateCacheParameterGroup DeleteCacheParameterGroup ModifyCacheParameterGroup
                ResetCacheParameterGroup
                """,
            HERE + "parametergroup:{lettered}"),
        Right.of(
            "elasticache",
            "CreateCacheSubnetGroup DeleteCacheSubnetGroup ModifyCacheSubnetGroup",
            HERE + "subnetgroup:{lettered}"),
        linkedRole("elasticache.amazonaws.com", "AWSServiceRoleForElastiCache"),
        describingKeys(),
        lendingKeys());
  }
}
