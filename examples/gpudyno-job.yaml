# Measures the fabric between pods, one on each node. Set the image, the number of nodes in its three places, and the
# resources. Needs Kubernetes 1.29. The result is in the log of pod 0:
#   kubectl logs -l job-name=gpudyno,batch.kubernetes.io/job-completion-index=0 --tail=-1
apiVersion: v1
kind: Service
metadata:
  name: gpudyno
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    job-name: gpudyno
---
apiVersion: batch/v1
kind: Job
metadata:
  name: gpudyno
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  # A rank that started again could not rejoin, and failing the whole Job would delete pod 0 with its result.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 1800
  template:
    spec:
      subdomain: gpudyno
      restartPolicy: Never
      containers:
        - name: gpudyno
          # The image of your training job, with the tarball unpacked in /opt.
          image: YOUR-IMAGE
          command: [/opt/gpudyno/gpudyno, run, --wait=10m, --output=-]
          env:
            - name: WORLD_SIZE
              value: "2"
            - name: MASTER_ADDR
              value: gpudyno-0.gpudyno
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: GPUDYNO_TOKEN
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
          resources:
            limits:
              nvidia.com/gpu: 8
              # Request the fabric's devices too, such as:
              # vpc.amazonaws.com/efa: 32
          securityContext:
            capabilities:
              add: [IPC_LOCK]
          volumeMounts:
            - name: shm
              mountPath: /dev/shm
      volumes:
        - name: shm
          emptyDir:
            medium: Memory
