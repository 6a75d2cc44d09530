# What Chandler needs in an AWS account. Apply it as an administrator of that account, and then:
#   tofu output -raw account | kubectl apply -f -

terraform {
  required_providers {
    aws = {
      source  = "registry.terraform.io/hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

provider "aws" {
  region              = "eu-west-1"
  allowed_account_ids = ["111122223333"]
}

# Lets IAM take this cluster's service account tokens.
resource "aws_iam_openid_connect_provider" "cluster_prod" {
  url            = "https://oidc.example.com/id/A"
  client_id_list = ["sts.amazonaws.com"]
}

# The role of the operator's pods. It can do nothing but assume an Account's role.
resource "aws_iam_role" "operator" {
  name = "chandler-operator"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Principal = {
          Federated = aws_iam_openid_connect_provider.cluster_prod.arn
        }
        Action = ["sts:AssumeRoleWithWebIdentity"]
        Condition = {
          StringEquals = {
            "oidc.example.com/id/A:aud" = "sts.amazonaws.com"
            "oidc.example.com/id/A:sub" = "system:serviceaccount:chandler-system:chandler"
          }
        }
      },
    ]
  })
}

resource "aws_iam_role_policy" "operator" {
  name = "accounts"
  role = aws_iam_role.operator.id
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Action   = ["sts:AssumeRole", "sts:TagSession"]
        Resource = ["arn:aws:iam::*:role/chandler-account"]
      },
    ]
  })
}

output "operator_role_arn" {
  description = "For chandler install --role-arn."
  value       = aws_iam_role.operator.arn
}

# The most that any role made by Chandler can do.
resource "aws_iam_policy" "boundary" {
  name = "chandler-boundary"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "s3:AbortMultipartUpload",
          "s3:DeleteObject",
          "s3:Get*",
          "s3:List*",
          "s3:PutObject",
          "s3:PutObjectTagging",
        ]
        Resource = ["arn:aws:s3:::chandler*"]
      },
      {
        Effect = "Allow"
        Action = [
          "sqs:ChangeMessageVisibility",
          "sqs:DeleteMessage",
          "sqs:GetQueueAttributes",
          "sqs:GetQueueUrl",
          "sqs:ReceiveMessage",
          "sqs:SendMessage",
        ]
        Resource = ["arn:aws:sqs:*:*:chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["rds-db:connect"]
        Resource = ["arn:aws:rds-db:*:111122223333:dbuser:*/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kafka:GetBootstrapBrokers"]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kafka-cluster:*"]
        Resource = ["arn:aws:kafka:*:111122223333:*/chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["sns:GetTopicAttributes", "sns:ListSubscriptionsByTopic", "sns:Publish"]
        Resource = ["arn:aws:sns:*:*:chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kms:Decrypt", "kms:GenerateDataKey"]
        Resource = ["*"]
        Condition = {
          StringLike = {
            "kms:ViaService" = "s3.*"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["kms:Decrypt", "kms:GenerateDataKey"]
        Resource = ["*"]
        Condition = {
          StringLike = {
            "kms:ViaService" = "sqs.*"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["kms:Decrypt", "kms:GenerateDataKey"]
        Resource = ["*"]
        Condition = {
          StringLike = {
            "kms:ViaService" = "sns.*"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["s3:ReplicateDelete", "s3:ReplicateObject", "s3:ReplicateTags"]
        Resource = ["arn:aws:s3:::chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kms:Encrypt"]
        Resource = ["*"]
        Condition = {
          StringLike = {
            "kms:ViaService" = "s3.*"
          }
        }
      },
      {
        Effect = "Allow"
        Action = [
          "logs:CreateLogGroup",
          "logs:CreateLogStream",
          "logs:DescribeLogStreams",
          "logs:GetLogEvents",
          "logs:PutLogEvents",
          "logs:PutRetentionPolicy",
        ]
        Resource = ["arn:aws:logs:*:111122223333:log-group:RDS*"]
      },
      {
        Effect = "Allow"
        Action = [
          "ec2:*Fleet*",
          "ec2:*IamInstanceProfile*",
          "ec2:*LaunchTemplate*",
          "ec2:*SecurityGroupEgress",
          "ec2:*SecurityGroupIngress",
          "ec2:*Spot*",
          "ec2:AssignPrivateIpAddresses",
          "ec2:AttachVolume",
          "ec2:CreateTags",
          "ec2:CreateVolume",
          "ec2:DeleteTags",
          "ec2:DeleteVolume",
          "ec2:Describe*",
          "ec2:DetachVolume",
          "ec2:RunInstances",
          "ec2:TerminateInstances",
        ]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:CreateServiceLinkedRole", "iam:PutRolePolicy"]
        Resource = ["arn:aws:iam::*:role/aws-service-role/spot.amazonaws.com/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["s3:Get*", "s3:List*"]
        Resource = ["arn:aws:s3:::databricks-datasets-oregon*"]
      },
      {
        Effect   = "Allow"
        Action   = ["sts:AssumeRole"]
        Resource = ["arn:aws:iam::111122223333:role/chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["route53:Get*"]
        Resource = ["*"]
      },
      {
        Effect = "Deny"
        Action = ["*"]
        Resource = [
          aws_s3_bucket.state.arn,
          "arn:aws:s3:::chandler-state-111122223333-eu-west-1/*",
          aws_kms_key.state.arn,
          aws_iam_role.account.arn,
        ]
      },
    ]
  })
}

# The role as which Chandler works in this account.
resource "aws_iam_role" "account" {
  name = "chandler-account"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Principal = {
          AWS = [aws_iam_role.operator.arn]
        }
        Action = ["sts:AssumeRole", "sts:TagSession"]
      },
    ]
  })
}

resource "aws_iam_policy" "buckets" {
  name = "chandler-buckets"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "s3:CreateBucket",
          "s3:DeleteBucket",
          "s3:DeleteBucketPolicy",
          "s3:GetAccelerateConfiguration",
          "s3:GetBucketAcl",
          "s3:GetBucketCORS",
          "s3:GetBucketLocation",
          "s3:GetBucketLogging",
          "s3:GetBucketObjectLockConfiguration",
          "s3:GetBucketPolicy",
          "s3:GetBucketPublicAccessBlock",
          "s3:GetBucketRequestPayment",
          "s3:GetBucketTagging",
          "s3:GetBucketVersioning",
          "s3:GetBucketWebsite",
          "s3:GetEncryptionConfiguration",
          "s3:GetLifecycleConfiguration",
          "s3:GetReplicationConfiguration",
          "s3:ListBucket",
          "s3:ListBucketVersions",
          "s3:ListTagsForResource",
          "s3:PutAccelerateConfiguration",
          "s3:PutBucketCORS",
          "s3:PutBucketObjectLockConfiguration",
          "s3:PutBucketPolicy",
          "s3:PutBucketPublicAccessBlock",
          "s3:PutBucketRequestPayment",
          "s3:PutBucketTagging",
          "s3:PutBucketVersioning",
          "s3:PutBucketAcl",
          "s3:PutEncryptionConfiguration",
          "s3:PutLifecycleConfiguration",
          "s3:TagResource",
          "s3:UntagResource",
        ]
        Resource = ["arn:aws:s3:::chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["s3:DeleteObject", "s3:DeleteObjectVersion"]
        Resource = ["arn:aws:s3:::chandler*/*"]
      },
      {
        Effect = "Allow"
        Action = [
          "s3:GetBucketNotification",
          "s3:PutBucketLogging",
          "s3:PutBucketNotification",
          "s3:PutReplicationConfiguration",
        ]
        Resource = ["arn:aws:s3:::chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:PassRole"]
        Resource = ["arn:aws:iam::111122223333:role/chandler*"]
        Condition = {
          StringLike = {
            "iam:PassedToService" = "s3.amazonaws.com"
          }
        }
      },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "buckets" {
  role       = aws_iam_role.account.id
  policy_arn = aws_iam_policy.buckets.arn
  depends_on = [aws_iam_role_policy_attachment.self]
}

resource "aws_iam_policy" "queues" {
  name = "chandler-queues"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Action   = ["kms:DescribeKey", "kms:GetKeyPolicy"]
        Resource = ["arn:aws:kms:*:111122223333:key/*"]
      },
      {
        Effect = "Allow"
        Action = [
          "sqs:CreateQueue",
          "sqs:DeleteQueue",
          "sqs:GetQueueAttributes",
          "sqs:GetQueueUrl",
          "sqs:ListQueueTags",
          "sqs:SetQueueAttributes",
          "sqs:TagQueue",
          "sqs:UntagQueue",
        ]
        Resource = ["arn:aws:sqs:*:111122223333:chandler*"]
      },
      {
        Effect = "Allow"
        Action = [
          "sns:GetSubscriptionAttributes",
          "sns:SetSubscriptionAttributes",
          "sns:Subscribe",
          "sns:Unsubscribe",
        ]
        Resource = ["arn:aws:sns:*:*:chandler*"]
      },
      {
        Effect = "Allow"
        Action = [
          "sns:CreateTopic",
          "sns:DeleteTopic",
          "sns:GetTopicAttributes",
          "sns:ListSubscriptionsByTopic",
          "sns:ListTagsForResource",
          "sns:SetTopicAttributes",
          "sns:TagResource",
          "sns:Unsubscribe",
          "sns:UntagResource",
        ]
        Resource = ["arn:aws:sns:*:111122223333:chandler*"]
      },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "queues" {
  role       = aws_iam_role.account.id
  policy_arn = aws_iam_policy.queues.arn
  depends_on = [aws_iam_role_policy_attachment.self]
}

resource "aws_iam_policy" "network" {
  name = "chandler-network"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "ec2:DescribeNetworkInterfaces",
          "ec2:DescribeSecurityGroups",
          "ec2:DescribeSubnets",
          "ec2:DescribeVpcs",
        ]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["ec2:CreateSecurityGroup"]
        Resource = ["arn:aws:ec2:*:111122223333:security-group/*", "arn:aws:ec2:*:*:vpc/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["ec2:CreateTags"]
        Resource = ["arn:aws:ec2:*:111122223333:security-group/*"]
        Condition = {
          StringEquals = {
            "ec2:CreateAction" = "CreateSecurityGroup"
          }
        }
      },
      {
        Effect = "Allow"
        Action = [
          "ec2:AuthorizeSecurityGroupEgress",
          "ec2:AuthorizeSecurityGroupIngress",
          "ec2:CreateTags",
          "ec2:DeleteSecurityGroup",
          "ec2:DeleteTags",
          "ec2:RevokeSecurityGroupEgress",
          "ec2:RevokeSecurityGroupIngress",
        ]
        Resource = ["arn:aws:ec2:*:111122223333:security-group/*"]
        Condition = {
          StringLike = {
            "aws:ResourceTag/chandler.dev/owner" = "*"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["ec2:AuthorizeSecurityGroupEgress", "ec2:AuthorizeSecurityGroupIngress"]
        Resource = ["arn:aws:ec2:*:111122223333:security-group-rule/*"]
      },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "network" {
  role       = aws_iam_role.account.id
  policy_arn = aws_iam_policy.network.arn
  depends_on = [aws_iam_role_policy_attachment.self]
}

resource "aws_iam_policy" "caches" {
  name = "chandler-caches"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "elasticache:DescribeCacheClusters",
          "elasticache:DescribeCacheParameterGroups",
          "elasticache:DescribeCacheParameters",
          "elasticache:DescribeCacheSubnetGroups",
          "elasticache:DescribeReplicationGroups",
          "elasticache:ListTagsForResource",
        ]
        Resource = ["*"]
      },
      {
        Effect = "Allow"
        Action = [
          "elasticache:AddTagsToResource",
          "elasticache:CreateReplicationGroup",
          "elasticache:CreateSnapshot",
          "elasticache:DecreaseReplicaCount",
          "elasticache:DeleteReplicationGroup",
          "elasticache:IncreaseReplicaCount",
          "elasticache:ModifyReplicationGroup",
          "elasticache:ModifyReplicationGroupShardConfiguration",
          "elasticache:RemoveTagsFromResource",
        ]
        Resource = [
          "arn:aws:elasticache:*:111122223333:replicationgroup:chandler*",
          "arn:aws:elasticache:*:111122223333:cluster:chandler*",
          "arn:aws:elasticache:*:111122223333:parametergroup:*",
          "arn:aws:elasticache:*:111122223333:snapshot:chandler*",
          "arn:aws:elasticache:*:111122223333:subnetgroup:chandler*",
        ]
      },
      {
        Effect = "Allow"
        Action = [
          "elasticache:CreateCacheParameterGroup",
          "elasticache:DeleteCacheParameterGroup",
          "elasticache:ModifyCacheParameterGroup",
          "elasticache:ResetCacheParameterGroup",
        ]
        Resource = ["arn:aws:elasticache:*:111122223333:parametergroup:chandler*"]
      },
      {
        Effect = "Allow"
        Action = [
          "elasticache:CreateCacheSubnetGroup",
          "elasticache:DeleteCacheSubnetGroup",
          "elasticache:ModifyCacheSubnetGroup",
        ]
        Resource = ["arn:aws:elasticache:*:111122223333:subnetgroup:chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:CreateServiceLinkedRole"]
        Resource = ["arn:aws:iam::111122223333:role/aws-service-role/elasticache.amazonaws.com/AWSServiceRoleForElastiCache"]
        Condition = {
          StringEquals = {
            "iam:AWSServiceName" = "elasticache.amazonaws.com"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["kms:DescribeKey"]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kms:CreateGrant"]
        Resource = ["arn:aws:kms:*:111122223333:key/*"]
        Condition = {
          Bool = {
            "kms:GrantIsForAWSResource" = "true"
          }
        }
      },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "caches" {
  role       = aws_iam_role.account.id
  policy_arn = aws_iam_policy.caches.arn
  depends_on = [aws_iam_role_policy_attachment.self]
}

resource "aws_iam_policy" "roles" {
  name = "chandler-roles"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "iam:AttachRolePolicy",
          "iam:CreateRole",
          "iam:PutRolePermissionsBoundary",
          "iam:PutRolePolicy",
          "iam:UpdateAssumeRolePolicy",
        ]
        Resource = ["arn:aws:iam::111122223333:role/chandler*"]
        Condition = {
          StringEquals = {
            "iam:PermissionsBoundary" = aws_iam_policy.boundary.arn
          }
        }
      },
      {
        Effect = "Allow"
        Action = [
          "iam:DeleteRole",
          "iam:DeleteRolePolicy",
          "iam:DetachRolePolicy",
          "iam:GetRole",
          "iam:GetRolePolicy",
          "iam:ListAttachedRolePolicies",
          "iam:ListInstanceProfilesForRole",
          "iam:ListRolePolicies",
          "iam:TagRole",
          "iam:UntagRole",
          "iam:UpdateRole",
          "iam:UpdateRoleDescription",
        ]
        Resource = ["arn:aws:iam::111122223333:role/chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:ListRoles"]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["tag:GetResources"]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:GetPolicy", "iam:GetPolicyVersion"]
        Resource = ["arn:aws:iam::111122223333:policy/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["sts:AssumeRole", "sts:TagSession"]
        Resource = ["arn:aws:iam::111122223333:role/chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:GetOpenIDConnectProvider"]
        Resource = ["arn:aws:iam::111122223333:oidc-provider/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["eks:CreatePodIdentityAssociation", "eks:ListPodIdentityAssociations"]
        Resource = ["arn:aws:eks:*:111122223333:cluster/*"]
      },
      {
        Effect = "Allow"
        Action = [
          "eks:DeletePodIdentityAssociation",
          "eks:DescribePodIdentityAssociation",
          "eks:TagResource",
          "eks:UntagResource",
          "eks:UpdatePodIdentityAssociation",
        ]
        Resource = ["arn:aws:eks:*:111122223333:podidentityassociation/*/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:PassRole"]
        Resource = ["arn:aws:iam::111122223333:role/chandler*"]
        Condition = {
          StringLike = {
            "iam:PassedToService" = "pods.eks.amazonaws.com"
          }
        }
      },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "roles" {
  role       = aws_iam_role.account.id
  policy_arn = aws_iam_policy.roles.arn
  depends_on = [aws_iam_role_policy_attachment.self]
}

resource "aws_iam_policy" "databases" {
  name = "chandler-databases"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "rds:DescribeDBInstances",
          "rds:DescribeDBParameterGroups",
          "rds:DescribeDBParameters",
          "rds:DescribeDBSnapshots",
          "rds:DescribeDBSubnetGroups",
          "rds:DescribeDBInstanceAutomatedBackups",
          "rds:ListTagsForResource",
        ]
        Resource = ["*"]
      },
      {
        Effect = "Allow"
        Action = [
          "rds:AddTagsToResource",
          "rds:CreateDBInstance",
          "rds:CreateDBInstanceReadReplica",
          "rds:CreateDBSnapshot",
          "rds:DeleteDBInstance",
          "rds:ModifyDBInstance",
          "rds:PromoteReadReplica",
          "rds:RebootDBInstance",
          "rds:RemoveTagsFromResource",
          "rds:RestoreDBInstanceFromDBSnapshot",
          "rds:RestoreDBInstanceToPointInTime",
        ]
        Resource = [
          "arn:aws:rds:*:111122223333:db:chandler*",
          "arn:aws:rds:*:111122223333:og:*",
          "arn:aws:rds:*:111122223333:pg:*",
          "arn:aws:rds:*:111122223333:snapshot:chandler*",
          "arn:aws:rds:*:111122223333:snapshot:rds:chandler*",
          "arn:aws:rds:*:111122223333:subgrp:chandler*",
        ]
      },
      {
        Effect = "Allow"
        Action = [
          "rds:CreateDBParameterGroup",
          "rds:DeleteDBParameterGroup",
          "rds:ModifyDBParameterGroup",
          "rds:ResetDBParameterGroup",
        ]
        Resource = ["arn:aws:rds:*:111122223333:pg:chandler*"]
      },
      {
        Effect = "Allow"
        Action = [
          "rds:CreateDBSubnetGroup",
          "rds:DeleteDBSubnetGroup",
          "rds:ModifyDBSubnetGroup",
        ]
        Resource = ["arn:aws:rds:*:111122223333:subgrp:chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:PassRole"]
        Resource = ["arn:aws:iam::111122223333:role/chandler*"]
        Condition = {
          StringLike = {
            "iam:PassedToService" = "*rds.amazonaws.com"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["iam:CreateServiceLinkedRole"]
        Resource = ["arn:aws:iam::111122223333:role/aws-service-role/rds.amazonaws.com/AWSServiceRoleForRDS"]
        Condition = {
          StringEquals = {
            "iam:AWSServiceName" = "rds.amazonaws.com"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["kms:DescribeKey"]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kms:CreateGrant"]
        Resource = ["arn:aws:kms:*:111122223333:key/*"]
        Condition = {
          Bool = {
            "kms:GrantIsForAWSResource" = "true"
          }
        }
      },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "databases" {
  role       = aws_iam_role.account.id
  policy_arn = aws_iam_policy.databases.arn
  depends_on = [aws_iam_role_policy_attachment.self]
}

resource "aws_iam_policy" "kafka" {
  name = "chandler-kafka"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect = "Allow"
        Action = [
          "kafka:CreateConfiguration",
          "kafka:DescribeClusterOperation",
          "kafka:GetBootstrapBrokers",
          "kafka:ListClusters",
          "kafka:ListConfigurations",
        ]
        Resource = ["*"]
      },
      {
        Effect = "Allow"
        Action = [
          "kafka:BatchAssociateScramSecret",
          "kafka:BatchDisassociateScramSecret",
          "kafka:CreateCluster",
          "kafka:DeleteCluster",
          "kafka:DescribeCluster",
          "kafka:DescribeClusterV2",
          "kafka:ListNodes",
          "kafka:ListScramSecrets",
          "kafka:ListTagsForResource",
          "kafka:TagResource",
          "kafka:UntagResource",
          "kafka:UpdateBrokerCount",
          "kafka:UpdateBrokerStorage",
          "kafka:UpdateBrokerType",
          "kafka:UpdateClusterConfiguration",
          "kafka:UpdateClusterKafkaVersion",
          "kafka:UpdateMonitoring",
          "kafka:UpdateSecurity",
          "kafka:UpdateStorage",
        ]
        Resource = [
          "arn:aws:kafka:*:111122223333:cluster/chandler*/*",
          "arn:aws:kafka:*:111122223333:configuration/chandler*/*",
        ]
      },
      {
        Effect = "Allow"
        Action = [
          "kafka:DeleteConfiguration",
          "kafka:DescribeConfiguration",
          "kafka:DescribeConfigurationRevision",
          "kafka:UpdateConfiguration",
        ]
        Resource = ["arn:aws:kafka:*:111122223333:configuration/chandler*/*"]
      },
      {
        Effect = "Allow"
        Action = [
          "logs:CreateLogGroup",
          "logs:DeleteLogGroup",
          "logs:DeleteRetentionPolicy",
          "logs:ListTagsForResource",
          "logs:PutRetentionPolicy",
          "logs:TagResource",
          "logs:UntagResource",
        ]
        Resource = [
          "arn:aws:logs:*:111122223333:log-group:/aws/vendedlogs/chandler*",
          "arn:aws:logs:*:111122223333:log-group:chandler*",
        ]
      },
      {
        Effect = "Allow"
        Action = [
          "logs:CreateLogDelivery",
          "logs:DeleteLogDelivery",
          "logs:DescribeLogGroups",
          "logs:DescribeResourcePolicies",
          "logs:GetLogDelivery",
          "logs:ListLogDeliveries",
          "logs:PutResourcePolicy",
          "logs:UpdateLogDelivery",
        ]
        Resource = ["*"]
      },
      {
        Effect = "Allow"
        Action = [
          "secretsmanager:CreateSecret",
          "secretsmanager:DeleteResourcePolicy",
          "secretsmanager:DeleteSecret",
          "secretsmanager:DescribeSecret",
          "secretsmanager:GetResourcePolicy",
          "secretsmanager:GetSecretValue",
          "secretsmanager:ListSecretVersionIds",
          "secretsmanager:PutResourcePolicy",
          "secretsmanager:PutSecretValue",
          "secretsmanager:TagResource",
          "secretsmanager:UntagResource",
          "secretsmanager:UpdateSecret",
          "secretsmanager:UpdateSecretVersionStage",
        ]
        Resource = ["arn:aws:secretsmanager:*:111122223333:secret:AmazonMSK_chandler*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kms:CreateKey", "kms:TagResource"]
        Resource = ["*"]
        Condition = {
          StringLike = {
            "aws:RequestTag/chandler.dev/owner" = "*"
          }
        }
      },
      {
        Effect = "Allow"
        Action = [
          "kms:CreateGrant",
          "kms:DeleteAlias",
          "kms:EnableKey",
          "kms:RetireGrant",
          "kms:ScheduleKeyDeletion",
          "kms:TagResource",
          "kms:UntagResource",
          "kms:UpdateAlias",
          "kms:UpdateKeyDescription",
        ]
        Resource = ["arn:aws:kms:*:111122223333:key/*"]
        Condition = {
          StringLike = {
            "aws:ResourceTag/chandler.dev/owner" = "*"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["kms:CreateAlias", "kms:EnableKeyRotation"]
        Resource = ["arn:aws:kms:*:111122223333:key/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kms:Decrypt", "kms:GenerateDataKey"]
        Resource = ["arn:aws:kms:*:111122223333:key/*"]
        Condition = {
          StringLike = {
            "kms:ViaService" = "secretsmanager.*.amazonaws.com"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["kms:CreateAlias", "kms:DeleteAlias", "kms:UpdateAlias"]
        Resource = ["arn:aws:kms:*:111122223333:alias/chandler*"]
      },
      {
        Effect = "Allow"
        Action = [
          "kms:GetKeyPolicy",
          "kms:GetKeyRotationStatus",
          "kms:ListAliases",
          "kms:ListResourceTags",
        ]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["tag:GetResources"]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["iam:CreateServiceLinkedRole"]
        Resource = ["arn:aws:iam::111122223333:role/aws-service-role/kafka.amazonaws.com/AWSServiceRoleForKafka"]
        Condition = {
          StringEquals = {
            "iam:AWSServiceName" = "kafka.amazonaws.com"
          }
        }
      },
      {
        Effect   = "Allow"
        Action   = ["kms:DescribeKey"]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kms:CreateGrant"]
        Resource = ["arn:aws:kms:*:111122223333:key/*"]
        Condition = {
          Bool = {
            "kms:GrantIsForAWSResource" = "true"
          }
        }
      },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "kafka" {
  role       = aws_iam_role.account.id
  policy_arn = aws_iam_policy.kafka.arn
  depends_on = [aws_iam_role_policy_attachment.self]
}

# Lets chandler doctor read all this, and keeps Chandler from changing any of it.
resource "aws_iam_policy" "self" {
  name = "chandler-self"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Action   = ["s3:ListBucket"]
        Resource = [aws_s3_bucket.state.arn]
      },
      {
        Effect   = "Allow"
        Action   = ["s3:DeleteObject", "s3:GetObject", "s3:PutObject"]
        Resource = ["arn:aws:s3:::chandler-state-111122223333-eu-west-1/*"]
      },
      {
        Effect   = "Allow"
        Action   = ["kms:Decrypt", "kms:GenerateDataKey"]
        Resource = [aws_kms_key.state.arn]
      },
      {
        Effect = "Allow"
        Action = ["iam:GetPolicy", "iam:GetRole", "iam:SimulatePrincipalPolicy"]
        Resource = [
          aws_iam_role.account.arn,
          aws_iam_role.operator.arn,
          aws_iam_policy.boundary.arn,
        ]
      },
      {
        Effect   = "Allow"
        Action   = ["s3:GetBucketVersioning"]
        Resource = [aws_s3_bucket.state.arn]
      },
      {
        Effect = "Deny"
        Action = [
          "iam:Attach*",
          "iam:Create*",
          "iam:Delete*",
          "iam:Detach*",
          "iam:PassRole",
          "iam:Put*",
          "iam:Set*",
          "iam:Tag*",
          "iam:Untag*",
          "iam:Update*",
        ]
        Resource = [
          aws_iam_role.account.arn,
          aws_iam_role.operator.arn,
          "arn:aws:iam::111122223333:policy/chandler-*",
        ]
      },
      {
        Effect   = "Deny"
        Action   = ["iam:DeleteRolePermissionsBoundary"]
        Resource = ["*"]
      },
      {
        Effect   = "Deny"
        Action   = ["s3:Delete*", "s3:Put*", "s3:TagResource", "s3:UntagResource"]
        Resource = [aws_s3_bucket.state.arn]
      },
      {
        Effect   = "Deny"
        Action   = ["s3:DeleteObjectVersion"]
        Resource = ["arn:aws:s3:::chandler-state-111122223333-eu-west-1/*"]
      },
      {
        Effect = "Deny"
        Action = [
          "kms:Create*",
          "kms:Delete*",
          "kms:Disable*",
          "kms:Put*",
          "kms:Schedule*",
          "kms:TagResource",
          "kms:UntagResource",
          "kms:Update*",
        ]
        Resource = [aws_kms_key.state.arn]
      },
      {
        Effect   = "Allow"
        Action   = ["ecr:GetAuthorizationToken"]
        Resource = ["*"]
      },
      {
        Effect   = "Allow"
        Action   = ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"]
        Resource = ["arn:aws:ecr:*:*:repository/*"]
      },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "self" {
  role       = aws_iam_role.account.id
  policy_arn = aws_iam_policy.self.arn
}

# The state of the Account's objects, which so survives the cluster.
resource "aws_kms_key" "state" {
  description         = "Chandler's state in chandler-state-111122223333-eu-west-1"
  enable_key_rotation = true

  lifecycle {
    prevent_destroy = true
  }
}

resource "aws_kms_alias" "state" {
  name          = "alias/chandler-state"
  target_key_id = aws_kms_key.state.id
}

resource "aws_s3_bucket" "state" {
  bucket = "chandler-state-111122223333-eu-west-1"

  lifecycle {
    prevent_destroy = true
  }
}

resource "aws_s3_bucket_versioning" "state" {
  bucket = aws_s3_bucket.state.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "state" {
  bucket = aws_s3_bucket.state.id

  rule {
    bucket_key_enabled = true

    apply_server_side_encryption_by_default {
      sse_algorithm     = "aws:kms"
      kms_master_key_id = aws_kms_key.state.arn
    }
  }
}

resource "aws_s3_bucket_public_access_block" "state" {
  bucket                  = aws_s3_bucket.state.id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = true
  restrict_public_buckets = true
}

resource "aws_s3_bucket_policy" "state" {
  bucket = aws_s3_bucket_public_access_block.state.bucket
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Deny"
        Principal = "*"
        Action    = ["s3:*"]
        Resource = [
          aws_s3_bucket.state.arn,
          "arn:aws:s3:::chandler-state-111122223333-eu-west-1/*",
        ]
        Condition = {
          Bool = {
            "aws:SecureTransport" = "false"
          }
        }
      },
    ]
  })
}

output "account" {
  description = "The Account's manifest."
  value = yamlencode({
    apiVersion = "chandler.dev/v1"
    kind       = "Account"
    metadata = {
      name = "default"
    }
    spec = {
      region              = "eu-west-1"
      roleArn             = aws_iam_role.account.arn
      namePrefix          = "chandler"
      tags                = {}
      permissionsBoundary = aws_iam_policy.boundary.arn
      adoptable           = []
      state = {
        bucket    = "chandler-state-111122223333-eu-west-1"
        kmsKeyArn = aws_kms_key.state.arn
      }
      clusters = [
        {
          name       = "prod"
          oidcIssuer = "https://oidc.example.com/id/A"
        },
      ]
    }
  })
}
