host: placeholder
podAnnotations: {}
jobAnnotations: {}
