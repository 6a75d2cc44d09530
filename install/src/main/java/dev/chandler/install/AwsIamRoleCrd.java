package dev.chandler.install;

import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * The CRD of AWSIAMRole. It is written by hand, since it must accept every object that
 * kube-aws-iam-controller's CRD accepted.
 */
final class AwsIamRoleCrd {
  private AwsIamRoleCrd() {}

  static CustomResourceDefinition definition() {
    return new KubernetesSerialization()
        .unmarshal(
            """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: awsiamroles.zalando.org}
        spec:
          group: zalando.org
          scope: Namespaced
          names: {kind: AWSIAMRole, singular: awsiamrole, plural: awsiamroles, categories: [all]}
          versions:
            - name: v1
              served: true
              storage: true
              subresources: {status: {}}
              additionalPrinterColumns:
                - {name: RoleARN, type: string, jsonPath: .status.roleARN}
                - {name: Expiration, type: string, jsonPath: .status.expiration}
              schema:
                openAPIV3Schema:
                  type: object
                  description: Asks for a Secret of the same name, with credentials for an IAM role that exists.
                  required: [spec]
                  properties:
                    spec:
                      type: object
                      properties:
                        roleReference: {type: string, minLength: 3, description: "The role's name, with its path, or its ARN."}
                        roleSessionDuration: {type: integer, minimum: 900, maximum: 43200, description: "In seconds. Default: 3600."}
                    status:
                      type: object
                      properties:
                        observedGeneration: {type: integer}
                        roleARN: {type: string}
                        expiration: {type: string}
        """,
            CustomResourceDefinition.class);
  }
}
