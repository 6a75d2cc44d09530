apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
namePrefix: blue-
labels:
  - {pairs: {colour: blue}, includeSelectors: true}
patches:
  # Kustomize cannot rename inside this annotation. The aliases keep UPLOADS_BUCKET and WORK_URL as they were.
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          metadata:
            annotations:
              chandler.dev/uses: web=identity/blue-web, uploads=bucket/blue-uploads, work=queue/blue-work
