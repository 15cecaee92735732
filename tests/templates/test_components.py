"""The markup of Vue, Svelte and Astro."""

from tests.graph.support import Index, check_uses
from tests.templates.support import check_users, users


def test_vue_markup_uses_the_script_wherever_it_may_hold_code(tmp_path):
    page = """
        <template>
          <p title="größe 🌊 size" :a="«size»" v-if="«size» > 1"
             @click="n++; «size»">ä {{ «size» }}</p>
          <p :«size» :[«size»]="1" v-bind="{ a: «size» }" v-tip.top="«size»" ref="«size»" />
          <!-- {{ size }} -->
          <li v-for="(size, n) in [«size»]" :key="size">{{ size }}<br></li>
          <li v-for="({ a }, size) of 3">{{ size }}</li>
          <List :a="«size»" #default="{ size }">{{ size }}</List>
          <p v-pre>{{ size }} <b :a="size"></b></p>
          {{ `a${«size»}` }}
        </template>
        <script setup lang="ts">
        const é = "é", $0size: number = 1;
        </script>
        <style>p { width: v-bind(«size») }</style>
        """
    check_uses(tmp_path, {"Page.vue": page})


def test_a_loop_variable_has_the_type_of_the_items(tmp_path):
    files = {
        "tide.ts": "export class Tide { $0height() {} }",
        "A.vue": """
            <script setup lang="ts">
            import { Tide } from "./tide";
            const tides: Tide[] = [];
            </script>
            <template><p v-for="tide in tides">{{ tide.«height»() }}</p></template>
            """,
        "B.svelte": """
            <script lang="ts">
            import { Tide } from "./tide";
            export let tides: Tide[];
            </script>
            {#each tides as tide, at (tide.«height»())}{@const same = tide}{same.«height»()}{/each}
            """,
    }
    check_uses(tmp_path, files)


def test_vue_tags_find_components_through_barrels_options_and_registration(tmp_path):
    files = {
        "Gauge.vue": "<template><b>2</b></template>",
        "TideChart.vue": "<template><b>2</b></template>",
        "Modal.vue": "<template><b>2</b></template>",
        "Late.vue": "<template><b>2</b></template>",
        "index.ts": "export { default as Gauge } from './Gauge.vue';",
        "main.ts": """
            import Modal from "./Modal.vue";
            app.component("app-modal", Modal).component("Late", lazy(() => import("./Late.vue")));
            """,
        "Page.vue": """
            <script>
            import { Gauge } from "./index";
            import Chart from "./TideChart.vue";
            export default { components: { Gauge, "tide-chart": Chart } };
            </script>
            <template>
              <gauge />
              <TideChart />
              <AppModal />
              <late />
            </template>
            """,
    }
    graph = Index(tmp_path, files).graph()
    for line, name in enumerate(("Gauge", "TideChart", "Modal", "Late"), 7):
        assert f"Page.vue:{line}" in users(graph, f"{name}.vue")


def test_the_options_api_offers_its_members_and_those_of_its_mixins(tmp_path):
    for at, (before, after) in enumerate((("", ""), ("defineComponent(", ")"))):
        page = f"""
            <template><a @click="«refill»">{{{{ level }}}}</a></template>
            <script>
            export default {before}{{
              computed: {{ level() {{ return this.«refill»(); }} }},
              mounted() {{ this.«refill»(); }},
              methods: {{ $0refill() {{}} }},
            }}{after};
            </script>
            """
        check_uses(tmp_path / str(at), {"Page.vue": page})
    files = {
        "mixin.js": "export default { methods: { $0close() {} } };",
        "Page.vue": """
            <template><a @click="«close»()" /></template>
            <script>
            import mixin from "./mixin";
            export default { mixins: [mixin] };
            </script>
            """,
    }
    check_uses(tmp_path / "mixed", files)


def test_global_directives_and_filters_are_keys(tmp_path):
    files = {
        "tools.js": "export function money() {}\nexport const focus = {};",
        "main.js": """
            import * as tools from "./tools";
            Vue.filter("price", tools.money); app.directive("auto-focus", tools.focus);
            """,
        "A.vue": "<template><input v-auto-focus>\n{{ 1 | price }}</template>",
    }
    expected = {"tools.js money": "A.vue:2 main.js:2", "tools.js focus": "A.vue:1 main.js:2"}
    check_users(tmp_path, files, expected)


def test_svelte_markup_uses_the_script(tmp_path):
    page = """
        <script>
          function $0fade() {}
        </script>
        <p title="ü {«fade»} fade" on:click={() => «fade»("}")} {«fade»} {...«fade»} use:«fade»>
        <p transition:«fade»|local={{ a: «fade» }} class:«fade» bind:«fade» {@attach «fade»}></p>
        {#if «fade» < 1}it's {@html «fade»}
        {:else if «fade»}{@const fade = 1}{fade}{:else}{«fade»}{/if}
        {#each [«fade»] as { fade }, at (fade)}{fade}{/each}
        {#await «fade»() then fade}{fade}{:catch error}{«fade»}{/await}
        {#snippet row(fade, b)}{fade}{/snippet}
        {@render row(«fade», /['}]/)} {«$fade»}
        <List let:fade>{fade}</List><!-- {fade} -->{#key «fade»}{/key}
        <style>p { color: fade }</style>
        """
    check_uses(tmp_path, {"Page.svelte": page})


def test_astro_nests_markup_and_code(tmp_path):
    files = {
        "Card.astro": "<b>card</b>",
        "page.astro": """
            ---
            import Card from "./Card.astro";
            function $0label() {}
            ---
            <p title="{label}" a={«label»()}>it's {«label»()}</p>
            {items.map((label) => <Card a={label}>{label}<br></Card>)}
            {a < b && (<><i>don't</i>{«label»()}</>)} {«label»}
            """,
    }
    check_uses(tmp_path, files)
    assert users(Index(tmp_path, files).graph(), "Card.astro") == ["page.astro:2", "page.astro:6"]
