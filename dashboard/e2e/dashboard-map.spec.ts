import { expect, type Page } from "@playwright/test";
import { confirm, GROVE, test } from "./dashboard-world";

/** Two trees on a slope, of which one has a key. */
const SLOPE = `
resourceTypes:
  pine: { tag: tree, meshes: [Pine], uses: 1, respawn: { delay: 1h } }
spawners:
  grove:
    instances:
      - { mesh: Pine, at: [-20, 10, 30] }
      - { mesh: Pine, at: [20, 10, 50], key: old-pine }
territories:
  farm:
    owner: ann
    box: { min: [-10, -20, -5], max: [10, -10, 80] }
    access: { build: owner }
    respawn: { blockRadius: 7, blockedBy: [] }
`;

const card = (page: Page, name: string | RegExp) => page.getByRole("region", { name });
const mapOf = (page: Page) => page.getByRole("application", { name: "Map" });

/** Where a point is on the screen, with `view=0,0,80`. */
async function pixel(page: Page, east: number, north: number): Promise<[number, number]> {
  const { x, y, width, height } = await mapOf(page).boundingBox();
  return [x + width / 2 + (east * height) / 80, y + height / 2 - (north * height) / 80];
}

async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...(await pixel(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await pixel(page, ...to)), { steps: 2 });
  await page.mouse.up();
}

/** Reaches a control with the Tab key alone, and presses Enter on it. */
async function tabTo(page: Page, name: string): Promise<void> {
  const focused = (): Promise<string> =>
    page.evaluate(() => document.activeElement.getAttribute("aria-label") ?? document.activeElement.textContent);
  for (let presses = 0; (await focused()) !== name; presses++) {
    expect(presses, `Tab never reached ${name}`).toBeLessThan(40);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
}

async function find(page: Page, text: string): Promise<void> {
  await page.getByLabel("Key, name or position").fill(text);
  await page.keyboard.press("Enter");
}

test("a blocker is placed, selected, moved and removed with the keyboard alone", async ({
  page,
  service,
  world,
  fell,
}) => {
  await service.call("PUT", world, `name: ${world}\n${SLOPE}`);
  await fell(0);
  await page.goto(`${service.url}/#/map?world=${world}&view=-20,10,80`);
  await mapOf(page).focus();
  await tabTo(page, "Add a blocker");
  await page.keyboard.press("Tab");
  await page.keyboard.type("hut\n");
  const hut = card(page, "Blocker hut");
  await expect(hut).toContainText(/Typepawn.*-20.0, 10.0, 30.0.*Blocks 1 instancegrove #0/);
  await expect(mapOf(page)).toBeFocused();

  // The tree is under the blocker, so a second pick goes on to it, and a third comes back.
  await page.keyboard.press("Enter");
  await expect(card(page, "grove #0")).toContainText("the pawn 'hut' is too near");
  await page.keyboard.press("Enter");
  await expect(hut).toContainText("Move or edit");
  await tabTo(page, "Move or edit");
  await mapOf(page).focus();
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await service.call("PUT", `${world}/blockers/hut`, { type: "tent", at: [-20, 10, 30], radius: 5, ttl: "1h" });
  await tabTo(page, "Save");
  await expect(hut).toContainText("Blocks nothing");
  // It has followed the ground, and kept what was changed while the form was open.
  expect(await service.call("GET", `${world}/blockers/hut`)).toMatchObject({
    type: "tent",
    at: [expect.closeTo(13, -1), 10, 50],
    millisLeft: expect.any(Number),
  });

  await tabTo(page, "Remove");
  await tabTo(page, "Remove");
  await expect(hut).toBeHidden();
  expect((await service.call("GET", `${world}/blockers`)).items).toEqual([]);
});

test("a territory is dragged with its rules, drawn anew and removed", async ({ page, service, world }) => {
  const territories = async () => (await service.call("GET", `${world}/territories`)).items;
  await service.call("PUT", world, `name: ${world}\n${SLOPE}`);
  const [farm] = await territories();
  await page.goto(`${service.url}/#/map?world=${world}&view=0,0,80`);
  await expect(page.getByRole("checkbox", { name: "territories 1" })).toBeVisible();
  await page.mouse.click(...(await pixel(page, 0, -10)));
  await expect(card(page, "Territory farm")).toContainText("Ownerann");
  await drag(page, [0, -10], [20, -10]);
  expect(await territories()).toEqual([farm]);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(card(page, "Territory farm")).toBeVisible();
  const near = (metres: number) => expect.closeTo(metres, 0);
  const moved = { ...farm, box: { min: [near(10), near(-20), -5], max: [near(30), near(-10), 80] } };
  expect(await territories()).toEqual([moved]);

  await page.getByRole("button", { name: "Add a territory" }).click();
  await page.keyboard.down("Shift");
  await drag(page, [-30, 0], [-10, 20]);
  await page.keyboard.up("Shift");
  await page.getByLabel("Shape").selectOption("Circle");
  await page.getByRole("combobox", { name: "Respawn" }).selectOption("Off");
  await page.getByLabel("Name", { exact: true }).fill("farm");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("There is already a territory named farm");
  await page.getByLabel("Name", { exact: true }).fill("quarry");

  await page.getByRole("link", { name: "Clients" }).click();
  await expect(page.getByText(`${world} has an unsaved territory`)).toBeVisible();
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await page.getByRole("link", { name: "Go back to the form" }).click();
  await page.getByRole("button", { name: "Place" }).click();
  await expect(card(page, "Territory quarry")).toBeVisible();
  expect(await territories()).toMatchObject([
    moved,
    { circle: { center: [near(-20), near(10)], radius: near(10) }, respawn: { enabled: false } },
  ]);

  await confirm(page, "Remove");
  await expect.poll(territories).toEqual([moved]);
});

test("an instance is found by key or position, and stays the one selected through edits", async ({
  page,
  service,
  world,
}) => {
  const edit = (yaml: string) => service.call("PUT", world, `name: ${world}\n${yaml}`);
  const withSapling = SLOPE.replace("instances:", "instances:\n      - { mesh: Pine, at: [0, 0, 0] }");
  await edit(SLOPE);
  await page.goto(`${service.url}/#/map?world=${world}`);
  await find(page, "young-pine");
  await expect(card(page, "Find")).toContainText("No instance has that key");
  await find(page, "old-pine");
  await expect(card(page, "grove #1")).toContainText("Keyold-pine");
  const linkByKey = page.url();
  await find(page, "[-17, 14, 0]");
  await expect(card(page, "Find")).toContainText("grove #0, which is 5 m from -17, 14");
  await expect(card(page, "grove #0")).toContainText("-20.0, 10.0, 30.0");

  await edit(withSapling);
  await expect(card(page, "grove #1")).toContainText("-20.0, 10.0, 30.0");
  await edit(withSapling.replace("[-20, 10, 30]", "[-25, 10, 30]").replace("[20, 10, 50]", "[25, 10, 50]"));
  await expect(card(page, "No longer in the level")).toContainText("-20.0, 10.0, 30.0");
  await page.goto(linkByKey);
  await expect(card(page, "grove #2")).toContainText(/old-pine.*25.0, 10.0, 50.0/);
});

test("a viewer can select blockers and territories, and only a game server's token can change them", async ({
  page,
  tokenService,
}) => {
  const world = await tokenService.host(GROVE);
  await tokenService.call("PUT", `${world}/blockers/hut`, { type: "pawn", at: [0, 0, 0], radius: 5 });
  await tokenService.call("PUT", `${world}/territories/farm`, { circle: { center: [0, 0], radius: 20 } });
  const changes = page.getByRole("button", { name: /^(Add a|Move or edit|Remove|Save)/ });
  const signIn = async (role: string): Promise<void> => {
    await page.getByLabel("Token").fill(tokenService.token(role, role));
    await page.keyboard.press("Enter");
  };
  await page.goto(`${tokenService.url}/#/map?world=${world}&view=0,0,80&blocker=hut`);
  await signIn("viewer");
  await expect(card(page, "Blocker hut")).toContainText("pawn");
  await page.mouse.click(...(await pixel(page, 20, 0)));
  await expect(card(page, "Territory farm")).toContainText("20 m");
  await drag(page, [20, 0], [30, 0]);
  await expect(page).toHaveURL(/view=-(9|10)\b/);
  await expect(changes).toHaveCount(0);

  await page.getByRole("button", { name: "Sign out" }).click();
  await signIn("server");
  await expect(changes).toHaveCount(4);
  await tokenService.call("DELETE", world);
});
