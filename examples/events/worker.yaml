# Uploads and the paid orders reach a worker, in whichever namespace this is applied.
apiVersion: chandler.dev/v1
kind: Resource
metadata: {name: main-key}
spec: {recipe: kms-key}
---
apiVersion: chandler.dev/v1
kind: Bucket
metadata: {name: uploads}
spec: {kmsKey: resource/main-key}
---
apiVersion: chandler.dev/v1
kind: Queue
metadata: {name: work}
spec: {kmsKey: resource/main-key, subscriptions: [{bucket: uploads, prefix: in/},
                                                  {topic: sales/orders, filter: {type: [paid]}, raw: true}]}
---
apiVersion: chandler.dev/v1
kind: Identity
metadata: {name: worker}
spec: {access: [{bucket: uploads, level: ReadWrite}, {queue: work, level: Read}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: worker}
---
apiVersion: v1
kind: Pod
metadata: {name: worker, annotations: {chandler.dev/uses: "identity/worker, bucket/uploads, queue/work"}}
spec: {serviceAccountName: worker, containers: [{name: app, image: example.com/shop/worker:1}]}
