{{- /* The objects are data, and are edited as data, so no text in them is ever evaluated. */ -}}
{{- $values := .Values }}
{{- $image := $values.image }}
{{- if not (regexMatch "[:@][^/]*$" $image) }}{{ $image = printf "%s:%s" $image .Chart.AppVersion }}{{ end }}
{{- range $path, $_ := .Files.Glob "objects/*/*.json" }}
{{- $feature := base (dir $path) }}
{{- $object := $.Files.Get $path | fromJson }}
{{- $isOwnNamespace := and (eq $object.kind "Namespace") (eq $object.metadata.name $.Release.Namespace) }}
{{- if and (or (eq $feature "always") (get $values $feature)) (not $isOwnNamespace) }}
{{- $isOperators := eq $object.metadata.name "chandler" }}
{{- if and $isOperators (eq $object.kind "ServiceAccount") $values.roleArn }}
  {{- $_ := set $object.metadata "annotations" (dict "eks.amazonaws.com/role-arn" $values.roleArn) }}
{{- end }}
{{- if eq $object.kind "Deployment" }}
  {{- $_ := set $object.spec "replicas" $values.replicas }}
  {{- $pod := $object.spec.template.spec }}
  {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
    {{- with get $values $field }}{{ $_ := set $pod $field . }}{{ end }}
  {{- end }}
  {{- $container := first $pod.containers }}
  {{- $_ := set $container "image" $image }}
  {{- if $isOperators }}
    {{- $_ := set $container "resources" $values.resources }}
    {{- with $values.envSecret }}{{ $_ := set $container "envFrom" (list (dict "secretRef" (dict "name" .))) }}{{ end }}
    {{- with $values.roleArn }}{{ $_ := set $object.spec.template.metadata "annotations" (dict "chandler.dev/role-arn" .) }}{{ end }}
    {{- $args := append (initial $container.args) (print "--installation=" (required "Set name: it is part of every cloud name, so keep it for the life of the data" $values.name)) }}
    {{- if $values.awsIamRoles }}{{ $args = append $args "--aws-iam-roles" }}{{ end }}
    {{- if $values.kiam }}{{ $args = append $args "--kiam" }}{{ end }}
    {{- range $values.operatorArgs }}{{ $args = append $args (replace "$" "$$" .) }}{{ end }}
    {{- $_ := set $container "args" $args }}
  {{- end }}
{{- end }}
---
{{ toYaml $object }}
{{- if and $isOperators (has $object.kind (list "Deployment" "PodDisruptionBudget")) }}
{{- range $shard := $values.shards }}
  {{- $copy := deepCopy $object }}
  {{- $_ := set $copy.metadata "name" (print "chandler-" $shard) }}
  {{- $selectors := list $copy.metadata.labels $copy.spec.selector.matchLabels }}
  {{- with $copy.spec.template }}
    {{- $selectors = append $selectors .metadata.labels }}
    {{- range .spec.topologySpreadConstraints }}{{ $selectors = append $selectors .labelSelector.matchLabels }}{{ end }}
    {{- $container := first .spec.containers }}
    {{- $_ := set $container "args" (append $container.args (print "--shard=" $shard)) }}
  {{- end }}
  {{- range $selectors }}{{ $_ := set . "chandler.dev/shard" $shard }}{{ end }}
---
{{ toYaml $copy }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
