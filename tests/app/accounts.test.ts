import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { authDouble } from "../doubles/auth";
import { alive, browserPath, fromPage, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated, ROOT } from "../support/environment";
import { client, launch } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

describe.skipIf(!browserPath)("accounts, in Chromium", async () => {
  const auth = await authDouble();
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = {
      ...(await anyDatabase()),
      ...auth.settings,
      FOOTNOTE_ADMIN_EMAILS: "root@example.com",
      FOOTNOTE_SIGN_UP: "open",
      EMBEDDING_PROVIDER: "none",
    };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), auth.close()]));

  async function visit(options) {
    const page = await (await browser.newContext(options)).newPage();
    page.setDefaultTimeout(60_000);
    await page.goto(app.url);
    const click = (name, role = "button") => page.getByRole(role, { name, exact: true }).click();
    const see = (text) => page.getByText(text).first().waitFor();
    return {
      ...{ page, click, see },
      async submit(verb, fields) {
        await page.getByRole("button", { name: verb, exact: true }).click({ trial: true });
        for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).first().fill(value);
        await click(verb);
      },
      async menu(item) {
        await alive(page);
        await page.getByRole("button", { name: /^Profile: / }).click();
        await click(item, "menuitem");
      },
      async say(text) {
        await alive(page);
        await page.getByRole("textbox", { name: "Message", exact: true }).fill(text);
        await page.keyboard.press("Enter");
      },
    };
  }
  async function signedIn(name, options) {
    const person = await visit(options);
    await person.submit("Sign in", { Email: auth.user(`${name}@example.com`).email, Password: "correct horse" });
    await alive(person.page);
    return person;
  }

  it("comes back to the page that was asked for, and keeps a draft when signing out fails", async () => {
    const { page, submit, menu, see } = await visit();
    await page.goto(`${app.url}/memory?tab=x#here`);
    await submit("Sign in", { Email: auth.user("uma@example.com").email, Password: "correct horse" });
    await page.waitForURL(`${app.url}/memory?tab=x#here`);
    await page.goto(app.url);
    await alive(page);
    const box = page.getByRole("textbox", { name: "Message", exact: true });
    await box.fill("Half a thought");
    await page.route(`${app.url}/`, (route) =>
      route.request().method() === "POST" ? route.abort() : route.continue(),
    );
    await menu("Sign out");
    await see("Footnote is not answering");
    await page.reload();
    await expect.poll(() => box.inputValue()).toBe("Half a thought");
  });

  it("sign up, confirm, sign out, reset, and sign in by password and by link", async () => {
    const { page, click, see, submit, menu } = await visit();
    const Email = "ada@example.com";
    expect(await violations(page)).toEqual([]);
    await click("Create an account");
    await submit("Create account", { Name: "Ada", Email, Password: "first secret" });
    await see("a link is on its way");
    await page.goto(auth.mail.at(-1).url);
    await see("Hello, Ada");
    const cookies = await page.context().cookies();
    expect(await page.evaluate(() => document.cookie)).not.toContain("auth-token");

    const second = await page.context().newPage();
    await second.goto(app.url);
    await alive(second);
    await menu("Sign out");
    await second.waitForURL("**/sign-in");
    await second.close();
    const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
    expect((await fetch(`${app.url}/api/v1/profile`, { headers: { cookie } })).status).toBe(401);
    await page.goto(auth.mail.at(-1).url);
    await see("That link has expired or been used");

    await click("Forgot your password?");
    await submit("Send the link", { Email });
    await see("a link is on its way");
    await page.goto(auth.mail.at(-1).url);
    await submit("Save", { "New password": "second secret" });
    await see("has been changed");
    await page.goto(app.url);
    await menu("Sign out");
    await submit("Sign in", { Email, Password: "first secret" });
    await see("do not match");
    await click("Email me a link");
    await submit("Send the link", { Email });
    await see("a link is on its way");

    // The other kind of link works in any browser, and only on a click.
    const elsewhere = await visit();
    const link = `${app.url}/auth/callback?token_hash=${auth.mail.at(-1).code}&type=email`;
    await fetch(link);
    await elsewhere.page.goto(link);
    await elsewhere.click("Continue");
    await elsewhere.see("Hello, Ada");
    await click("Sign in with a password");
    await submit("Sign in", { Password: "second secret" });
    await see("Hello, Ada");
  });

  it("a team shares a memory and a PDF, and a member who is removed loses both", async () => {
    // Every request now finds its session due for a refresh.
    auth.tokenSeconds = 80;
    const root = await signedIn("root");
    await root.click("Spaces", "link");
    await root.submit("Create", { "Name of the space": "Harbour" });
    await root.page.getByLabel("Their role").selectOption("viewer");
    await root.submit("Invite", { "Email to invite": "bo@example.com" });
    await root.see("Open until");
    const spaceUrl = root.page.url();
    expect(await violations(root.page)).toEqual([]);
    await root.click("Its documents", "link");
    await root.page.getByRole("button", { name: "Upload to this space" }).waitFor();
    await root.page
      .locator("input[type=file]")
      .setInputFiles({ name: "kettle.pdf", mimeType: "application/pdf", buffer: await makePdf(KETTLE) });
    await root.see("4 pages");
    await root.click("New thread", "link");
    await alive(root.page);
    await root.page.getByLabel("Space", { exact: true }).selectOption("Harbour");
    await root.say("Remember that the door code is 4471");
    await root.see("for everyone in Harbour");
    auth.tokenSeconds = 3_600;

    const bo = await signedIn("bo", { colorScheme: "dark" });
    await bo.click("Spaces Invited", "link");
    await bo.click("Join Harbour");
    await bo.see("Team · Viewer");
    await bo.click("New thread", "link");
    await bo.click("Global memory");
    await bo.say("What is the door code?");
    await bo.see("root shared this in Harbour");
    await bo.see("From Harbour, by root");
    await bo.click("Attach a file");
    await bo.click("Harbour: kettle.pdf", "menuitem");
    await bo.see("4 pages");
    expect(await violations(bo.page)).toEqual([]);

    await root.page.goto(spaceUrl);
    await root.see("accepted an invitation");
    await root.click("Remove bo");
    await root.click("Remove");
    await root.see("removed bo@example.com");
    await bo.page.reload();
    await bo.see("no longer shared");
    expect([(await fromPage(bo.page, "/documents")).documents, await bo.page.getByText("kettle.pdf").count()]).toEqual([
      [],
      0,
    ]);
    expect((await bo.page.goto(`${app.url}/admin`)).status()).toBe(404);
    await root.page.goto(`${app.url}/admin`);
    await root.see("shared a memory");
    expect(await violations(root.page)).toEqual([]);
  });

  it("a key is made in Settings, where only administrators see the providers", async () => {
    const { page, click, see, submit } = await signedIn("cy");
    await click("Settings", "link");
    await submit("Create key", { "Name of the key": "Script" });
    const api = client(app, undefined, await page.locator("code", { hasText: /^fn_/ }).textContent());
    expect([(await api.get("/profile")).name, await page.getByText("Groq").count(), await violations(page)]).toEqual([
      "cy",
      0,
      [],
    ]);
    await click("Revoke Script");
    await expect.poll(async () => (await api.get("/profile")).http).toBe(401);
    await see("of 10,240 MB");

    const env = { ...process.env, ...app.settings };
    const link = () =>
      execFileSync(
        process.execPath,
        [join(ROOT, "bin", "footnote.js"), "link-profile", "new@example.com", "--profile", "cy"],
        { env, stdio: "pipe" },
      );
    expect(link).toThrow("belongs to an account already");
  });
});
