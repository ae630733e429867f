import { expect, it } from "vitest";
import { Turns } from "@/lib/db/embedded/turns";

const using = (order, name, turn) =>
  turn.then((release) => {
    order.push(name);
    release();
  });

it("lets a request wait for one job's transaction, however many are waiting", async () => {
  const [turns, order] = [new Turns(), []];
  const release = await turns.takeInBackground();
  const jobs = [1, 2, 3].map((n) => using(order, `job ${n}`, turns.takeInBackground()));
  const request = using(order, "request", turns.takeForPerson());
  release();
  await Promise.all([...jobs, request]);
  expect(order).toEqual(["request", "job 1", "job 2", "job 3"]);
});

it("gives jobs their turns while requests never stop", async () => {
  const [turns, order] = [new Turns(), []];
  const asking = async () => {
    while (!order.includes("job 3")) await using(order, "request", turns.takeForPerson());
  };
  await Promise.all([asking(), asking(), ...[1, 2, 3].map((n) => using(order, `job ${n}`, turns.takeInBackground()))]);
  expect(order.filter((name) => name !== "request")).toEqual(["job 1", "job 2", "job 3"]);
});
