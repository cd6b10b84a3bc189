// A private Slurm cluster of one machine, on the loopback address. It needs root, and Debian's packages.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

export const SLURM_PACKAGES = ["slurmctld", "slurmd", "slurm-client", "munge"];
const START_MS = 40_000;
const POLL_MS = 100;

export interface Slurm {
  /** What leads `srun` and its like to this cluster. */
  readonly env: { readonly SLURM_CONF: string };
  /** The ids of the jobs that wait or run, or of those in one state. */
  jobs(state?: string): Promise<string[]>;
  cancel(job: string): Promise<unknown>;
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The node claims `cpus`, whatever the machine has. */
async function configuration(folder: string, cpus: number): Promise<string> {
  const [host] = hostname().split(".");
  return `ClusterName=test
SlurmctldHost=${host}(127.0.0.1)
SlurmctldPort=${await freePort()}
SlurmdPort=${await freePort()}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=${folder}/munge.socket
SlurmUser=root
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=${host} NodeAddr=127.0.0.1 CPUs=${cpus}
PartitionName=all Nodes=${host} Default=YES State=UP
`;
}

export async function startSlurm(cpus: number): Promise<Slurm> {
  const folder = await mkdtemp(join(tmpdir(), "coppice-slurm-"));
  const env = { SLURM_CONF: join(folder, "slurm.conf") };
  await chmod(folder, 0o755);
  for (const name of ["state", "spool"]) await mkdir(join(folder, name));
  await writeFile(env.SLURM_CONF, await configuration(folder, cpus));
  await writeFile(join(folder, "munge.key"), randomBytes(64), { mode: 0o600 });

  const run = execa({ env, reject: false, all: true });
  const daemons: ReturnType<typeof run>[] = [];
  const stop = async (): Promise<string> => {
    await run("scancel", ["--me"], { timeout: START_MS });
    for (const daemon of daemons) daemon.kill();
    const logs = (await Promise.all(daemons)).map(({ all }) => all);
    await rm(folder, { recursive: true, force: true });
    return logs.join("\n");
  };
  const deadline = performance.now() + START_MS;
  const until = async (isReady: () => boolean | Promise<boolean>): Promise<void> => {
    while (!(await isReady())) {
      if (performance.now() > deadline) throw new Error(`Slurm did not start:\n${await stop()}`);
      await sleep(POLL_MS);
    }
  };

  const files = { "key-file": "key", socket: "socket", "pid-file": "pid", "seed-file": "seed" };
  const options = Object.entries(files).map(([option, type]) => `--${option}=${folder}/munge.${type}`);
  daemons.push(run("munged", ["--foreground", "--force", ...options]));
  await until(() => existsSync(join(folder, "munge.socket")));
  daemons.push(run("slurmctld", ["-D"]), run("slurmd", ["-D"]));
  await until(async () => (await run("sinfo", ["--noheader", "--format=%t"])).stdout === "idle");
  return {
    env,
    async jobs(state) {
      const states = state ? [`--states=${state}`] : [];
      return (await execa("squeue", ["--noheader", "--format=%i", ...states], { env })).stdout.match(/\d+/g) ?? [];
    },
    cancel: (job) => run("scancel", [job]),
    stop: async () => void (await stop()),
  };
}
