"""ERB, Haml and Slim."""

from tests.graph.support import check_uses
from tests.templates.support import check_users


def test_views_use_ruby_at_its_exact_place(tmp_path):
    files = {
        "lib/money.rb": "class Money\n  def self.$0cents; end\nend",
        "app/views/a/erb.html.erb": """
            größe <%= Money.«cents» -%> <%# Money.cents %> <%% Money.cents %>
            <% list.each do |a| # why %>🌊<%== Money.«cents» %><% end %>
            """,
        "app/views/a/haml.html.haml": """
            - list.each do |a|
              %p.a{ a: Money.«cents» }(b=Money.«cents» c="#{Money.«cents»}")= Money.«cents»
              -# Money.cents
                = Money.cents
              - if a
                Money.cents #{Money.«cents»}
              - else
                = f 1,
                  Money.«cents»
            :ruby
              Money.«cents»
            """,
        "app/views/a/slim.html.slim": """
            - if Money.«cents»
              li: a.b href=Money.«cents» title="#{Money.«cents»}" = Money.«cents»
            = f "a", b:
            a(b="c", d=Money.«cents»)
            / = Money.cents
            p Money.cents
              | #{Money.«cents»}
            """,
        "app/views/a/show.json.jbuilder": "json.price Money.«cents»",
    }
    check_uses(tmp_path, files)


def test_controllers_mailers_and_views_reach_what_they_render(tmp_path):
    views = (
        "admin/issues/show.html.erb admin/issues/show.js.erb admin/issues/edit.html.haml"
        " admin/issues/_form.html.erb shared/_menu.html.erb application/_flash.html.erb"
        " comments/_comment.html.erb layouts/plain.html.erb user_mailer/test_message.text.erb"
    )
    files = {f"app/views/{view}": "" for view in views.split()}
    files["app/controllers/admin/issues_controller.rb"] = """
        module Admin
          class IssuesController < ApplicationController
            layout "plain"
            def show; end
            def update
              render :edit, status: 422
            end
          end
        end
        """
    files["app/mailers/user_mailer.rb"] = "class UserMailer < Base\n  def test_message; end\nend"
    files["app/views/admin/issues/show.html.erb"] = """
        <%= render "form" %>
        <%= render :partial => "shared/menu" %>
        <%= render "flash" %>
        <%= render @issue.comments %>
        """
    controller, show = "app/controllers/admin/issues_controller.rb", "app/views/admin/issues/show"
    expected = {
        f"{show}.html.erb": f"{controller}:4",
        f"{show}.js.erb": f"{controller}:4",
        "app/views/admin/issues/edit.html.haml": f"{controller}:6",
        "app/views/layouts/plain.html.erb": f"{controller}:3",
        "app/views/user_mailer/test_message.text.erb": "app/mailers/user_mailer.rb:2",
        "app/views/admin/issues/_form.html.erb": f"{show}.html.erb:1",
        "app/views/shared/_menu.html.erb": f"{show}.html.erb:2",
        "app/views/application/_flash.html.erb": f"{show}.html.erb:3",
        "app/views/comments/_comment.html.erb": f"{show}.html.erb:4",
    }
    check_users(tmp_path, files, expected)


def test_an_actions_name_is_still_the_action(tmp_path):
    files = {
        "app/controllers/a_controller.rb": "class AController\n  def $0show; end\nend",
        "app/views/a/show.html.erb": "",
        "a.rb": "AController.new.«show»",
    }
    check_uses(tmp_path, files)


def test_views_see_helpers_and_a_components_template_sees_its_class(tmp_path):
    files = {
        "app/helpers/a_helper.rb": "module AHelper\n  def link_post; end\nend",
        "app/views/home/index.html.erb": '<%= link_post "Log out", "/logout" %>',
        "app/components/card_component.rb": "class CardComponent\n  def title; end\nend",
        "app/components/card_component.html.erb": "<%= title %>",
    }
    card = "app/components/card_component"
    expected = {
        "app/helpers/a_helper.rb AHelper.link_post": "app/views/home/index.html.erb:1",
        f"{card}.rb CardComponent.title": f"{card}.html.erb:1",
        f"{card}.html.erb": f"{card}.rb:1",
    }
    check_users(tmp_path, files, expected)
