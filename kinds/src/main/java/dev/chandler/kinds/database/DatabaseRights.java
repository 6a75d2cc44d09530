package dev.chandler.kinds.database;

import static dev.chandler.kinds.aws.CommonRights.HERE;
import static dev.chandler.kinds.aws.CommonRights.describingKeys;
import static dev.chandler.kinds.aws.CommonRights.lendingKeys;
import static dev.chandler.kinds.aws.CommonRights.linkedRole;
import static dev.chandler.kinds.aws.CommonRights.passing;

import dev.chandler.api.AccountSpec;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.aws.Right;
import java.util.List;
import java.util.Set;

/** The rights to manage instances in RDS. */
record DatabaseRights() implements Need {
  @Override
  public String policy() {
    return "databases";
  }

  @Override
  public boolean isInANetwork() {
    return true;
  }

  @Override
  public Set<String> destructive() {
    return Set.of("rds:DeleteDBInstance");
  }

  @Override
  public List<Right> rights(AccountSpec spec) {
    return List.of(
        Right.of(
            "rds",
            """
                DescribeDBInstances DescribeDBParameterGroups DescribeDBParameters DescribeDBSnapshots
                DescribeDBSubnetGroups ListTagsForResource
                """,
            "*"),
        Right.of(
                "rds",
                """
                    AddTagsToResource CreateDBInstance CreateDBInstanceReadReplica CreateDBSnapshot
                    DeleteDBInstance ModifyDBInstance PromoteReadReplica RebootDBInstance
                    RemoveTagsFromResource RestoreDBInstanceFromDBSnapshot
                    """,
                HERE + "db:{lettered}")
            .alsoOn(
                "rds",
                HERE + "og:*",
                HERE + "pg:*",
                HERE + "snapshot:{lettered}",
                HERE + "snapshot:rds:{lettered}",
                HERE + "subgrp:{lettered}"),
        Right.of(
            "rds",
            """
                CreateDBParameterGroup DeleteDBParameterGroup ModifyDBParameterGroup
                ResetDBParameterGroup
                """,
            HERE + "pg:{lettered}"),
        Right.of(
            "rds",
            "CreateDBSubnetGroup DeleteDBSubnetGroup ModifyDBSubnetGroup",
            HERE + "subgrp:{lettered}"),
        passing("{subdomain}rds.amazonaws.com"),
        linkedRole("rds.amazonaws.com", "AWSServiceRoleForRDS"),
        describingKeys(),
        lendingKeys());
  }
}
